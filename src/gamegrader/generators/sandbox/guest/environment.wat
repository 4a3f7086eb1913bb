;; Sets two variables for the guest's Python. componentize-py has no option for that, but it links in native
;; libraries, and starts them before Python.
;; The hash seed decides the order of a set of strings. The path is the usual one, with `startup.py` in front.
(module
  (@dylink.0 (mem-info (memory 128 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $settings i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $settings) "PYTHONHASHSEED=0\00" "PYTHONPATH=/0/startup.zip:/python:/world:/0:/bundled\00")
  (func (export "_initialize")
    (drop (call $putenv (global.get $settings)))
    (drop (call $putenv (i32.add (global.get $settings) (i32.const 17))))))
