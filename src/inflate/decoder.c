/* The public streaming decoder: the serial decoder, with its own copy of the options. */
#include "inflate/inflater.h"

struct clzip_decoder {
    struct clz_serial serial;
    struct clz_frame_rules rules;
    bool over; /* by its end or an error */
    uint8_t dictionary[];
};

clzip_status clzip_decoder_new(const clzip_context *ctx, clzip_decoder **decoder)
{
    if (!decoder)
        return CLZIP_ERROR_ARGUMENT;
    const struct clz_frame_rules rules = clz_inflate_rules(clz_context_or_defaults(ctx));
    clzip_decoder *made = calloc(1, sizeof *made + rules.dictionary_bytes);
    *decoder = made;
    if (!made)
        return CLZIP_ERROR_MEMORY;
    made->rules = rules;
    if (rules.dictionary)
        made->rules.dictionary = memcpy(made->dictionary, rules.dictionary, rules.dictionary_bytes);
    return clzip_decoder_reset(made);
}

clzip_status clzip_decoder_run(clzip_decoder *decoder, clzip_cursor *cursor, int input_ends,
                               int *done)
{
    if (done)
        *done = 0;
    if (!decoder)
        return CLZIP_ERROR_ARGUMENT;
    struct clz_serial *serial = &decoder->serial;
    if (!cursor || !done || (cursor->in_size && !cursor->in) || (cursor->out_size && !cursor->out))
        return clz_frame_fail(&serial->frame, CLZIP_ERROR_ARGUMENT, "a pointer is NULL");
    if (decoder->over)
        return clz_frame_fail(&serial->frame, CLZIP_ERROR_ARGUMENT,
                              "the stream is over: reset the decoder");

    serial->frame.error[0] = '\0';
    clzip_status status;
    enum clz_frame_state before;
    do {
        before = serial->frame.state;
        status = clz_serial_step(serial, cursor, input_ends);
    } while (status == CLZIP_OK && serial->frame.state != before);
    *done = status == CLZIP_OK && clz_serial_done(serial);
    decoder->over = status != CLZIP_OK || *done;
    return status;
}

const char *clzip_decoder_error(const clzip_decoder *decoder)
{
    return decoder ? decoder->serial.frame.error : "";
}

clzip_status clzip_decoder_reset(clzip_decoder *decoder)
{
    if (!decoder)
        return CLZIP_ERROR_ARGUMENT;
    clz_serial_start(&decoder->serial, &decoder->rules);
    decoder->over = false;
    return CLZIP_OK;
}

void clzip_decoder_free(clzip_decoder *decoder)
{
    if (decoder)
        clz_serial_release(&decoder->serial);
    free(decoder);
}
