@file:JvmSynthetic

package csidh

import java.nio.Buffer
import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.util.concurrent.locks.ReentrantReadWriteLock
import kotlin.concurrent.read
import kotlin.concurrent.write

// Everything reaches the library in direct buffers. The garbage collector never moves those, so
// wiping one leaves no copy behind.

// These follow `csidh_error` and the constants in csidh.h, which never change.
private const val ERROR_SIZE = 384
private const val MESSAGE_OFFSET = 4
private const val MAX_OUTPUT_SIZE = 4096
private const val ERROR_MEMORY = 1007

private fun allocate(size: Int): ByteBuffer = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder())

private val ZEROS = ByteArray(MAX_OUTPUT_SIZE)

private fun ByteBuffer.wipe() {
    // Without the cast, a newer JDK would compile a call of a method that Java 8 lacks.
    (this as Buffer).clear()
    while (hasRemaining()) put(ZEROS, 0, minOf(remaining(), ZEROS.size))
}

internal fun ByteBuffer.copy(size: Int): ByteArray = ByteArray(size) { get(it) }

/** Lends a new buffer, and wipes it afterwards. */
internal fun <T> withBuffer(size: Int, action: (ByteBuffer) -> T): T {
    val buffer = allocate(size)
    try {
        return action(buffer)
    } finally {
        buffer.wipe()
    }
}

/** Lends a copy of these bytes, and wipes it afterwards. */
internal fun <T> ByteArray.lend(action: (ByteBuffer) -> T): T = withBuffer(size) { action(it.put(this)) }

/** A C string. A zero character would cut it short, so it becomes one that no name has. */
internal fun name(text: String): ByteBuffer {
    val bytes = text.replace('\u0000', '?').toByteArray()
    return allocate(bytes.size + 1).put(bytes)
}

/** Runs a native method, and turns its failure into an exception. */
internal fun call(method: (error: ByteBuffer) -> Int): Int {
    val error = allocate(ERROR_SIZE)
    val result = method(error)
    if (result >= 0) return result
    val message = error.copy(ERROR_SIZE).decodeToString(MESSAGE_OFFSET).substringBefore('\u0000')
    // A CsidhException would blame the arguments, and a caller might then discard a valid key.
    if (-result == ERROR_MEMORY) throw OutOfMemoryError(message)
    throw CsidhException(-result, message)
}

/** The C structure that a native method fills. */
internal fun filled(method: (structure: ByteBuffer, error: ByteBuffer) -> Int): ByteBuffer =
    allocate(Native.objectSize()).also { structure -> call { method(structure, it) } }

/** The bytes that a native method writes. */
internal fun output(method: (out: ByteBuffer, error: ByteBuffer) -> Int): ByteArray =
    withBuffer(MAX_OUTPUT_SIZE) { out -> out.copy(call { method(out, it) }) }

internal fun text(method: (out: ByteBuffer, error: ByteBuffer) -> Int): String = output(method).decodeToString()

/** The number that a native method writes. A C `bool` gives zero exactly if it is false. */
internal fun number(method: (out: ByteBuffer, error: ByteBuffer) -> Int): Int = withBuffer(Int.SIZE_BYTES) { out ->
    call { method(out, it) }
    out.getInt(0)
}

/** A secret C structure. The lock keeps [close] away from calls that are still reading it. */
internal class Secret(private val structure: ByteBuffer) {
    private val lock = ReentrantReadWriteLock()
    private var closed = false

    @JvmSynthetic
    fun <T> lend(action: (ByteBuffer) -> T): T = lock.read {
        check(!closed) { "the secret has been closed" }
        action(structure)
    }

    fun close(): Unit = lock.write {
        structure.wipe()
        closed = true
    }
}
