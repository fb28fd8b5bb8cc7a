/* The library's static strings. */
#include "clzip.h"

const char *clzip_status_string(clzip_status status)
{
    static const char *const strings[] = {
        [CLZIP_OK] = "success",
        [CLZIP_ERROR_ARGUMENT] = "invalid argument",
        [CLZIP_ERROR_MEMORY] = "out of memory",
        [CLZIP_ERROR_OUTPUT_FULL] = "output buffer too small",
        [CLZIP_ERROR_NO_DEVICE] = "no usable OpenCL device",
        [CLZIP_ERROR_READ] = "read error",
        [CLZIP_ERROR_WRITE] = "write error",
        [CLZIP_ERROR_CANCELLED] = "cancelled",
        [CLZIP_ERROR_INPUT_CHANGED] = "file shrank while it was being read",
        [CLZIP_ERROR_VERIFY] = "compressed data failed verification",
        [CLZIP_ERROR_FORMAT] = "not in a known compressed format",
        [CLZIP_ERROR_TRUNCATED] = "unexpected end of compressed data",
        [CLZIP_ERROR_CORRUPT] = "invalid compressed data",
        [CLZIP_ERROR_CHECKSUM] = "checksum or length mismatch",
        [CLZIP_ERROR_TRAILING] = "trailing garbage after compressed data",
        [CLZIP_ERROR_DICTIONARY] = "missing or wrong dictionary",
        [CLZIP_ERROR_UNSUPPORTED] = "unsupported feature",
    };
    return (unsigned)status < sizeof strings / sizeof *strings ? strings[status] : "unknown status";
}

const char *clzip_version(void)
{
    return CLZIP_VERSION;
}
