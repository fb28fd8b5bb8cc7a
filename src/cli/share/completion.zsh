#compdef @NAME@

_arguments -s -S \
  '(-d --decompress)'{-d,--decompress}'[decompress]' \
  '(-t --test)'{-t,--test}'[check compressed files]' \
  '(-l --list)'{-l,--list}'[list sizes and ratios of compressed files]' \
  '--offset=[write the data of a BGZF file from this byte]:bytes: ' \
  '--size=[write only this many bytes of it]:bytes: ' \
  '(-c --stdout -o --output)'{-c,--stdout}'[write to standard output]' \
  '(-c --stdout -o --output)'{-o+,--output=}'[write to a file]:output:_files' \
  '(-k --keep)'{-k,--keep}'[keep the input]' \
  '(-f --force)'{-f,--force}'[overwrite; accept links and terminals]' \
  '(-r --recursive)'{-r,--recursive}'[work through directories]' \
  '(-S --suffix)'{-S+,--suffix=}'[use another suffix]:suffix: ' \
  '--files-from=[read names from a file]:list:_files' \
  '--null[those names end in NUL bytes]' \
  '(--no-sync)--synchronous[sync output files even if the input is kept]' \
  '(--synchronous)--no-sync[remove the input without syncing the output]' \
  '(--no-verify)--verify[check the output even if the input is kept]' \
  '(--verify)--no-verify[remove the input without checking the output]' \
  '-0[store]' \
  {-1,--fast}'[compress fastest]' \
  -{2..8}'[choose a level]' \
  {-9,--best}'[compress hard]' \
  -{10..12}'[compress harder still]' \
  '(-b --blocksize)'{-b+,--blocksize=}'[cut the input into blocks of this size]:kibibytes: ' \
  '(-i --independent)'{-i,--independent}'[let no block refer to an earlier one]' \
  '(-R --rsyncable)'{-R,--rsyncable}'[cut by content]' \
  '(-z --zlib)'{-z,--zlib}'[write zlib]' \
  '--raw[write or read raw deflate]' \
  '--bgzf[write BGZF]' \
  '--index[write BGZF and its index]' \
  '(-K --zip)'{-K,--zip}'[write a zip archive]' \
  '*'{-x+,--exclude=}'[leave matching names out of the archive]:glob: ' \
  '(-N --name)'{-N,--name}'[store or restore the name and the time]' \
  '(-n --no-name)'{-n,--no-name}'[store or restore neither name nor time]' \
  '(-M --time)'{-M,--time}'[store or restore the time]' \
  '(-m --no-time)'{-m,--no-time}'[do not store or restore the time]' \
  '(-C --comment)'{-C+,--comment=}'[store a comment]:comment: ' \
  '--device=[choose where matches are found]:device:(auto cpu gpu)' \
  '(- *)--list-devices[show the OpenCL devices]' \
  '--device-timeout=[give up on a silent device]:seconds: ' \
  '(-p --processes)'{-p+,--processes=}'[set the number of worker threads]:threads: ' \
  '--memory=[cap the buffers]:size: ' \
  '(-q --quiet)'{-q,--quiet}'[print no warnings and no progress]' \
  '(-v --verbose)'{-v,--verbose}'[name each file and its ratio]' \
  '--progress[show progress at once]' \
  '--stats[say which engine worked and where the time went]' \
  '(- *)'{-h,--help}'[show the options]' \
  '(- *)'{-V,--version}'[show the version]' \
  '(- *)'{-L,--license}'[show the license]' \
  '*:file:_files'
