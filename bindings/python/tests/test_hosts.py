"""The package inside processes that import it twice, run two interpreters, end, or lack memory."""

import sys

import pytest
from support import run_python

CATCH = """
def catch(package, stand_in):
    try:
        package.key_spaces("csidh-513")
    except package.Error as error:
        print(error.code, flush=True)
    try:
        stand_in.ctidh(512).private_key_from_bytes(b"\\x7f" * 74)
    except stand_in.DecodingError:
        print("refused", flush=True)

import csidh_nike.highctidh
catch(csidh_nike, csidh_nike.highctidh)
"""
CAUGHT = ["10", "refused"]


def test_each_import_raises_its_own_errors():
    again = """
import sys
first = csidh_nike
for name in [name for name in sys.modules if name.startswith("csidh_nike")]:
    del sys.modules[name]
import csidh_nike.highctidh
assert csidh_nike.Error is not first.Error
catch(csidh_nike, csidh_nike.highctidh)
catch(first, first.highctidh)
"""
    assert run_python(CATCH + again).split() == CAUGHT * 3


@pytest.mark.parametrize("order", ["exec(code); other(code)", "other(code); exec(code)"])
def test_each_interpreter_raises_its_own_errors(order):
    # This makes an interpreter as mod_wsgi does, with `Py_NewInterpreter`.
    pytest.importorskip("_testcapi")
    script = "import sys, _testcapi; code, other = sys.argv[1], _testcapi.run_in_subinterp; "
    assert run_python(script + order, CATCH).split() == CAUGHT * 2


def test_python_may_end_while_daemon_threads_are_in_calls():
    # Python ends such a thread with `pthread_exit` when its call returns, which unwinds our frames.
    script = """
import threading, time
from csidh_nike import SecretKey

key = SecretKey.generate("csidh-512")

def work():
    while True:
        key.exchange(key.public_key())

class OutlivesTheThreads:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

last = OutlivesTheThreads()
for _ in range(4):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
print("ending")
"""
    for _ in range(5):
        assert run_python(script) == "ending"


@pytest.mark.skipif(sys.platform != "linux", reason="it relies on Linux's limit on address space")
def test_a_refused_stack_is_a_memory_error():
    script = """
import resource, threading
from csidh_nike import SecretKey
from csidh_nike.highctidh import ctidh

key, group = SecretKey.generate("csidh-512"), ctidh(512)
public, secret = key.public_key(), group.generate_secret_key()

def work():
    limits = resource.getrlimit(resource.RLIMIT_AS)
    for call in [lambda: key.exchange(public), key.to_pem, secret.derive_public_key]:
        resource.setrlimit(resource.RLIMIT_AS, (0, limits[1]))
        try:
            call()
        except MemoryError as error:
            resource.setrlimit(resource.RLIMIT_AS, limits)
            print(error)
        call()

threading.stack_size(128 * 1024)
threading.Thread(target=work).start()
"""
    assert run_python(script).splitlines() == ["the system refused the memory for a stack"] * 3
