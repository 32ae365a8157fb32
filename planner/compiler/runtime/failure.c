// Throwing exceptions and refusals.
#include "runtime.h"

Failure failure;

static _Noreturn void jump_to(Handler *handler) {
    failure.handler = handler->outer;
    failure.depth = handler->depth;
    _longjmp(handler->jump, 1);
}

Value refuse(const char *construct) {
    Handler *handler = failure.handler;
    while (!handler->boundary) handler = handler->outer;
    failure.refusal = construct;
    jump_to(handler);
}

Value refuse_text(Value construct) { refuse(as_string(construct)->text); }

Value raise_exception(Value exception) {
    if (is_kind(exception, KIND_CLASS)) exception = call(exception, 0, NULL);
    if (!is_subclass(class_id_of(exception), CLASS_BASE_EXCEPTION)) raise_error(CLASS_TYPE_ERROR);
    note_case(class_id_of(exception));
    failure.exception = exception;
    failure.refusal = NULL;
    jump_to(failure.handler);
}

// It has no message. The library refuses to show one, since it would not be CPython's.
Value raise_error(ClassId class_id) { raise_exception(new_blank(classes[class_id])); }

Value raise_key_error(Value key) { raise_exception(call(classes[CLASS_KEY_ERROR], 1, &key)); }
