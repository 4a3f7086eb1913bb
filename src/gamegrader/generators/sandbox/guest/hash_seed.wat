;; componentize-py has no option for the hash seed, which decides the order of a set of strings.
;; It does link in native libraries, and starts them before Python. This one only sets the variable.
(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $setting i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $setting) "PYTHONHASHSEED=0\00")
  (func (export "_initialize") (drop (call $putenv (global.get $setting)))))
