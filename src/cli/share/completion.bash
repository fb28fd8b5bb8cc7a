# shellcheck shell=bash
# bash completion for @NAME@

_clzip_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

_clzip() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local options=(
        --decompress --test --list --offset --size
        --stdout --output --keep --force --recursive --suffix --files-from --null
        --synchronous --no-sync --verify --no-verify
        --fast --best --blocksize --independent --rsyncable
        --zlib --raw --bgzf --index --zip --exclude --name --no-name --time --no-time --comment
        --device --list-devices --device-timeout --processes --memory
        --quiet --verbose --progress --stats --help --version --license
    )

    # bash cuts --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    COMPREPLY=()
    case $previous in
    --device)
        _clzip_offer -W 'auto cpu gpu' -- "$current"
        ;;
    -[bpxCS] | --blocksize | --processes | --exclude | --comment | --suffix | --offset | --size | \
        --memory | --device-timeout) ;;
    *)
        if [[ $current == -* ]]; then
            _clzip_offer -W "${options[*]}" -- "$current"
        else
            _clzip_offer -f -- "$current"
        fi
        ;;
    esac
}

complete -o filenames -F _clzip '@NAME@'
