/*
 * clzip._native: the library's calls, with the GIL released around each one that works.
 *
 * Defaults, argument checks, locking of streams and file handling are in the Python package. Each
 * call here gets all its settings as one tuple, and applies them to a context borrowed from a pool,
 * so that small calls reuse buffers and threads while no two threads ever share a context.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "clzip.h"

/* The exception that clzip._errors has for a status; NULL if making it failed. */
static PyObject *error_for(clzip_status status, const char *detail)
{
    const char *text = *detail ? detail : clzip_status_string(status);
    PyObject *errors = PyImport_ImportModule("clzip._errors");
    PyObject *error = errors ? PyObject_CallMethod(errors, "error_for", "iy", status, text) : NULL;

    Py_XDECREF(errors);
    return error;
}

/* Returns NULL. */
static PyObject *raise_status(clzip_status status, const char *detail)
{
    PyObject *error = error_for(status, detail);

    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
        Py_DECREF(error);
    }
    return NULL;
}

static PyObject *raise_context(const clzip_context *ctx, clzip_status status)
{
    return raise_status(status, clzip_get_text(ctx, CLZIP_TEXT_ERROR));
}

/* ---- The pool ---- */

/* The GIL guards both. A context in use is not here, so a forked child finds only idle ones. */
static clzip_context *idle[32];
static size_t idle_count;

static void give_back(clzip_context *ctx)
{
    if (idle_count < Py_ARRAY_LENGTH(idle)) {
        idle[idle_count++] = ctx;
        return;
    }
    PyThreadState *thread = PyEval_SaveThread();
    clzip_context_free(ctx);
    PyEval_RestoreThread(thread);
}

/* Freeing waits for a device that is still starting, which must not be running during exit(). */
static void free_idle(void)
{
    while (idle_count)
        clzip_context_free(idle[--idle_count]);
}

/* A context with these settings, or NULL with an exception. */
static clzip_context *borrow(PyObject *settings)
{
    unsigned long long level, format, threads, mtime;
    const char *device, *dictionary;
    Py_ssize_t dictionary_size;

    if (!PyArg_ParseTuple(settings, "KKKKzy#", &level, &format, &threads, &mtime, &device,
                          &dictionary, &dictionary_size))
        return NULL;
    clzip_context *ctx = idle_count ? idle[--idle_count] : clzip_context_new();
    if (!ctx) {
        PyErr_NoMemory();
        return NULL;
    }

    const char *detail = "";
    clzip_status status = clzip_set_device(ctx, device);
    if (status == CLZIP_ERROR_ARGUMENT)
        detail = "device (or CLZIP_DEVICE) must be 'auto', 'cpu', 'gpu' or indices such as '0,1'";
    if (status == CLZIP_OK)
        status = clzip_set_option(ctx, CLZIP_OPTION_LEVEL, level);
    if (status == CLZIP_OK)
        status = clzip_set_option(ctx, CLZIP_OPTION_FORMAT, format);
    if (status == CLZIP_OK)
        status = clzip_set_option(ctx, CLZIP_OPTION_THREADS, threads);
    if (status == CLZIP_OK)
        status = clzip_set_option(ctx, CLZIP_OPTION_MTIME, mtime);
    if (status == CLZIP_OK)
        status = clzip_set_dictionary(ctx, dictionary, (size_t)dictionary_size);
    if (status == CLZIP_OK)
        return ctx;
    give_back(ctx);
    raise_status(status, detail);
    return NULL;
}

/* ---- Whole buffers ---- */

typedef clzip_status (*buffer_fn)(clzip_context *, const void *, size_t, void *, size_t, size_t *);

/* Runs the call into a new bytes object, with more room each time that it runs out. */
static PyObject *transform(clzip_context *ctx, buffer_fn call, const Py_buffer *in, size_t capacity)
{
    for (;; capacity *= 4) {
        if (capacity > PY_SSIZE_T_MAX / 4)
            return PyErr_NoMemory();
        PyObject *out = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)capacity);
        if (!out)
            return NULL;

        size_t size;
        char *room = PyBytes_AS_STRING(out);
        PyThreadState *thread = PyEval_SaveThread();
        clzip_status status = call(ctx, in->buf, (size_t)in->len, room, capacity, &size);
        PyEval_RestoreThread(thread);

        if (status == CLZIP_OK)
            return _PyBytes_Resize(&out, (Py_ssize_t)size) == 0 ? out : NULL;
        Py_DECREF(out);
        if (status != CLZIP_ERROR_OUTPUT_FULL)
            return raise_context(ctx, status);
    }
}

/* A first guess, never 0. A gzip member ends with its size, which is believed if it is possible. */
static size_t guess_decoded_size(const uint8_t *in, size_t size)
{
    enum { SMALLEST_GZIP = 20, BEST_RATIO = 1032, SLACK = 4096 };

    if (size >= SMALLEST_GZIP && in[0] == 0x1f && in[1] == 0x8b) {
        const uint8_t *end = in + size;
        size_t stated = end[-4] | end[-3] << 8 | end[-2] << 16 | (size_t)end[-1] << 24;
        if (stated >= size - size / 8 && stated / BEST_RATIO <= size)
            return stated;
    }
    return 4 * size + SLACK;
}

static PyObject *whole_buffer(PyObject *args, buffer_fn call)
{
    PyObject *settings, *out = NULL;
    Py_buffer in;

    if (!PyArg_ParseTuple(args, "y*O!", &in, &PyTuple_Type, &settings))
        return NULL;
    clzip_context *ctx = borrow(settings);
    if (ctx) {
        size_t capacity = call == clzip_compress_buffer
                              ? clzip_compress_bound(ctx, (size_t)in.len)
                              : guess_decoded_size(in.buf, (size_t)in.len);
        out = capacity ? transform(ctx, call, &in, capacity) : PyErr_NoMemory();
        give_back(ctx);
    }
    PyBuffer_Release(&in);
    return out;
}

static PyObject *compress(PyObject *module, PyObject *args)
{
    return whole_buffer(args, clzip_compress_buffer);
}

static PyObject *decompress(PyObject *module, PyObject *args)
{
    return whole_buffer(args, clzip_decompress_buffer);
}

/* Fills the list `outs`. The caller releases `views`, and gives both arrays zeroed. */
static int run_batch(clzip_context *ctx, PyObject *ins, Py_buffer *views, clzip_item *items,
                     PyObject *outs)
{
    Py_ssize_t count = PyTuple_GET_SIZE(ins);

    for (Py_ssize_t i = 0; i < count; i++) {
        if (PyObject_GetBuffer(PyTuple_GET_ITEM(ins, i), &views[i], PyBUF_SIMPLE) != 0)
            return -1;
        items[i].in = views[i].buf;
        items[i].in_size = (size_t)views[i].len;
        items[i].out_capacity = clzip_compress_bound(ctx, items[i].in_size);
        PyObject *out = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)items[i].out_capacity);
        if (!out)
            return -1;
        PyList_SET_ITEM(outs, i, out);
        items[i].out = PyBytes_AS_STRING(out);
    }

    PyThreadState *thread = PyEval_SaveThread();
    clzip_status status = clzip_compress_batch(ctx, items, (size_t)count);
    PyEval_RestoreThread(thread);
    if (status != CLZIP_OK) {
        raise_context(ctx, status);
        return -1;
    }

    for (Py_ssize_t i = 0; i < count; i++)
        if (_PyBytes_Resize(&PySequence_Fast_ITEMS(outs)[i], (Py_ssize_t)items[i].out_size) != 0)
            return -1;
    return 0;
}

static PyObject *compress_many(PyObject *module, PyObject *args)
{
    PyObject *ins, *settings;

    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &ins, &PyTuple_Type, &settings))
        return NULL;
    clzip_context *ctx = borrow(settings);
    if (!ctx)
        return NULL;

    Py_ssize_t count = PyTuple_GET_SIZE(ins);
    Py_buffer *views = PyMem_Calloc((size_t)count, sizeof *views);
    clzip_item *items = PyMem_Calloc((size_t)count, sizeof *items);
    PyObject *outs = views && items ? PyList_New(count) : PyErr_NoMemory();

    if (outs && run_batch(ctx, ins, views, items, outs) != 0)
        Py_CLEAR(outs);
    for (Py_ssize_t i = 0; views && i < count; i++)
        PyBuffer_Release(&views[i]);
    PyMem_Free(views);
    PyMem_Free(items);
    give_back(ctx);
    return outs;
}

/* ---- Streams ---- */

/* One of the two is set. The Python object that owns a stream lets in one thread at a time. */
struct stream {
    PyObject base;
    clzip_encoder *encoder;
    clzip_decoder *decoder;
};

static PyObject *stream_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *settings;
    int encodes;

    if (!PyArg_ParseTuple(args, "pO!", &encodes, &PyTuple_Type, &settings))
        return NULL;
    clzip_context *ctx = borrow(settings);
    if (!ctx)
        return NULL;

    struct stream *self = (struct stream *)type->tp_alloc(type, 0);
    if (self) {
        PyThreadState *thread = PyEval_SaveThread();
        clzip_status status = encodes ? clzip_encoder_new(ctx, &self->encoder)
                                      : clzip_decoder_new(ctx, &self->decoder);
        PyEval_RestoreThread(thread);
        if (status != CLZIP_OK) {
            Py_DECREF(self);
            self = (struct stream *)raise_status(status, "");
        }
    }
    give_back(ctx);
    return (PyObject *)self;
}

static void stream_dealloc(PyObject *object)
{
    struct stream *self = (struct stream *)object;
    PyThreadState *thread = PyEval_SaveThread();

    clzip_encoder_free(self->encoder);
    clzip_decoder_free(self->decoder);
    PyEval_RestoreThread(thread);
    Py_TYPE(object)->tp_free(object);
}

/* run(data, start, out, mode) -> (next start, bytes in out, done, error or None) */
static PyObject *stream_run(PyObject *object, PyObject *args)
{
    struct stream *self = (struct stream *)object;
    Py_buffer in, out;
    Py_ssize_t start;
    int mode, done = 0;

    if (!PyArg_ParseTuple(args, "y*nw*i", &in, &start, &out, &mode))
        return NULL;
    /* Another thread may have shortened a bytearray since the last call. */
    start = Py_MAX(0, Py_MIN(start, in.len));
    clzip_cursor cursor = {(const uint8_t *)in.buf + start, (size_t)(in.len - start), out.buf,
                           (size_t)out.len};

    PyThreadState *thread = PyEval_SaveThread();
    clzip_status status = self->encoder
                              ? clzip_encoder_run(self->encoder, &cursor, (clzip_flush)mode, &done)
                              : clzip_decoder_run(self->decoder, &cursor, mode, &done);
    PyEval_RestoreThread(thread);

    Py_ssize_t next = in.len - (Py_ssize_t)cursor.in_size;
    Py_ssize_t made = out.len - (Py_ssize_t)cursor.out_size;
    PyBuffer_Release(&in);
    PyBuffer_Release(&out);
    if (status == CLZIP_OK)
        return Py_BuildValue("nnOO", next, made, done ? Py_True : Py_False, Py_None);

    /* What was decoded before the damage is still good, so the error comes back beside it. */
    const char *detail = self->decoder ? clzip_decoder_error(self->decoder) : "";
    return Py_BuildValue("nnON", next, made, Py_False, error_for(status, detail));
}

static PyMethodDef stream_methods[] = {{"run", stream_run, METH_VARARGS, NULL}, {0}};

static PyTypeObject stream_type = {.tp_name = "clzip._native.Stream",
                                   .tp_basicsize = sizeof(struct stream),
                                   .tp_flags = Py_TPFLAGS_DEFAULT,
                                   .tp_new = stream_new,
                                   .tp_dealloc = stream_dealloc,
                                   .tp_methods = stream_methods,
                                   .ob_base = PyVarObject_HEAD_INIT(NULL, 0)};

/* ---- The module ---- */

static PyObject *device(PyObject *module, PyObject *args)
{
    Py_ssize_t index;

    if (!PyArg_ParseTuple(args, "n", &index))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const clzip_device_info *info = clzip_device((size_t)index);
    PyEval_RestoreThread(thread);
    if (!info)
        Py_RETURN_NONE;
    return Py_BuildValue("ssssKz", info->platform, info->name, info->driver, info->kind,
                         (unsigned long long)info->memory_bytes, info->why_not_auto);
}

static PyMethodDef functions[] = {
    {"compress", compress, METH_VARARGS, NULL},
    {"compress_many", compress_many, METH_VARARGS, NULL},
    {"decompress", decompress, METH_VARARGS, NULL},
    {"device", device, METH_VARARGS, NULL},
    {0},
};

/* A size of -1 tells Python that the module has global state and needs the one GIL. */
static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "clzip._native",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = PyModule_Create(&definition);

    if (module && (PyModule_AddType(module, &stream_type) != 0 ||
                   PyModule_AddStringConstant(module, "VERSION", clzip_version()) != 0 ||
                   PyModule_AddIntConstant(module, "MAX_LEVEL", CLZIP_MAX_LEVEL) != 0 ||
                   PyModule_AddIntConstant(module, "MAX_THREADS", CLZIP_MAX_THREADS) != 0))
        Py_CLEAR(module);
    Py_AtExit(free_idle);
    return module;
}
