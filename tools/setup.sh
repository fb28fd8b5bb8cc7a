# shellcheck shell=bash
# The set-up that tools/run, tools/check and CI share. Source it.
#
# A need is met by whatever already provides it, packaged or not; only the rest is installed, with
# apt. Nothing here reads standard input or writes to standard output: those are the program's.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${CLZIP_BUILD_DIR:-$root/build}

# PACKAGE=KIND:NAME, where KIND says how to look for NAME. No OpenCL driver is among these: a
# GPU's comes from its vendor, and without one clzip uses the CPU.
build_needs=(
    gcc=command:cc libc6-dev=file:/usr/include/stdio.h
    meson=command:meson ninja-build=command:ninja pkg-config=command:pkg-config
    python3=command:python3
    zlib1g-dev=library:zlib libdeflate-dev=library:libdeflate ocl-icd-opencl-dev=library:OpenCL
)
# PoCL runs the kernels where there is no GPU.
# shellcheck disable=SC2034 # for the scripts that source this
test_needs=(
    libcmocka-dev=library:cmocka 'g++=command:c++'
    'pocl-opencl-icd=file:/etc/OpenCL/vendors/pocl*.icd'
)

say() {
    printf '%s: %s\n' "$0" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

is_present() {
    case ${1%%:*} in
    command) command -v "${1#*:}" ;;
    file) compgen -G "${1#*:}" ;;
    library) pkg-config --exists "${1#*:}" ;;
    module) python3 -c "import ${1#*:}" ;;
    esac >/dev/null 2>&1
}

# install_missing NEED...
install_missing() {
    local need missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    for need; do
        is_present "${need#*=}" || missing+=("${need%%=*}")
    done
    ((${#missing[@]})) || return 0

    is_present command:apt-get ||
        die "install what these Debian packages provide, then try again: ${missing[*]}"
    if ((EUID != 0)); then
        is_present command:sudo || die "as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing missing packages with apt-get: ${missing[*]}"
    # One broken source fails the update, though the others may have all that is needed.
    "${apt[@]}" update || say "going on with the package lists as they are"
    # --no-remove: Debian's OpenCL loader must not push a vendor's out.
    "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}" ||
        die "could not install: ${missing[*]}"
} </dev/null >&2

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    die "failed: $*"
}

# build_target TARGET [NEED...]
# The lock lets both ends of `tools/run ... | tools/run ...` start at once.
build_target() {
    {
        flock 9
        install_missing "${build_needs[@]}" "${@:2}"
        if [[ ! -f $build/build.ninja ]]; then
            say "building in $build"
            quietly meson setup "$build" "$root"
        fi
        quietly ninja -C "$build" "$1"
    } 9<"$root/tools"
}
