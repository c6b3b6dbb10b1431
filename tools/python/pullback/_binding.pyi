# The cffi extension, which generate_binding.py writes from the public C headers.
from typing import Any

ffi: Any
lib: Any
