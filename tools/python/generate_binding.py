"""Write the C source of the cffi extension: generate_binding.py OUTPUT HEADER...

The declarations come from the public headers, in the order given, and the compiler checks
every one of them against those same headers.
"""

import re
import sys
from pathlib import Path

from cffi import FFI

DIRECTIVE = re.compile(r"^\s*#(?:.*\\\n)*.*", re.MULTILINE)
MARKER = re.compile(r"\bPB_(?:API|BEGIN|END)\b")
CALLBACKS = """
extern "Python" bool run_signal_handlers(void *context);
extern "Python" bool watch_job(void *context, const pb_progress *progress);
extern "Python" bool gather_for_job(void *context, void *data, const size_t *bytes);
extern "Python" pb_status call_before_step(void *context, pb_sim *sim, pb_error *error);
extern "Python" void call_on_change(void *context, pb_sim *sim, unsigned changes);
extern "Python" bool evaluate_loss(void *context, const pb_candidate *candidate, double *value);
"""


def main(output: str, *headers: str) -> None:
    ffi = FFI()
    for header in headers:
        ffi.cdef(MARKER.sub("", DIRECTIVE.sub("", Path(header).read_text(encoding="utf-8"))))
    ffi.cdef(CALLBACKS)
    ffi.set_source("pullback._binding", '#include "pullback/pullback.h"')
    ffi.emit_c_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
