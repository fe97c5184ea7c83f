package csidh

import com.google.gson.JsonElement
import com.google.gson.JsonParser
import java.io.File
import java.math.BigInteger
import java.util.concurrent.Callable
import java.util.concurrent.Executors
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue

private const val SET = "csidh-512"

private fun load(path: String) = JsonParser.parseString(File("../../tests/$path").readText())

private operator fun JsonElement.get(key: String) = asJsonObject.get(key)

private fun JsonElement.entries() = asJsonObject.entrySet().also { assertTrue(it.isNotEmpty()) }

private val JsonElement.bytes get() = asString.chunked(2).map { it.toInt(16).toByte() }.toByteArray()

private fun refusal(action: () -> Unit) = assertFailsWith<CsidhException>(block = action)

class CsidhTest {
    @Test
    fun frozenFixtures() {
        assertContains(Csidh.parameterSets, SET)
        for (set in Csidh.parameterSets) {
            val frozen = load("fixtures/$set.json")
            val peer = PublicKey.fromBytes(Family.PLAIN, set, frozen["peer"].bytes)
            for ((keySpace, fixture) in frozen["keyspaces"].entries()) {
                SecretKey.fromSeed(Family.PLAIN, set, keySpace, fixture["seed"].bytes).use { key ->
                    assertEquals(fixture["secret"].asString, key.toPem().decodeToString())
                    assertEquals(fixture["public"].asString, key.publicKey().toPem())
                }
                SecretKey.fromPem(fixture["secret"].asString.toByteArray()).use { key ->
                    assertEquals("SecretKey($set, $keySpace, PLAIN)", key.toString())
                    assertContentEquals(fixture["shared"].bytes, key.diffieHellman(peer).toBytes())
                }
            }
        }
    }

    @Test
    fun hybridKeysAndKeysForAPurposeOnIntegerArithmetic() {
        Csidh.disableFma()
        val case = load("vectors/hybrid.json")["hybrid"].asJsonArray.first()
        val key = SecretKey.fromSeed(Family.HYBRID, SET, case["keyspace"].asString, case["seed"].bytes)
        val publicKey = PublicKey.fromPem(case["public_file"].asString)
        assertEquals(setOf(publicKey), hashSetOf(key.publicKey()))
        assertEquals(Family.HYBRID to Family.HYBRID, key.family to publicKey.family)
        assertContentEquals(case["public"].bytes, publicKey.toBytes())
        assertContains(publicKey.toString(), case["fingerprint"].asString)

        val shared = key.diffieHellman(PublicKey.fromBytes(Family.HYBRID, SET, case["peer"].bytes))
        assertTrue(shared.wasContributory())
        for ((context, derived) in case["derived"].entries()) {
            assertContentEquals(derived.bytes, shared.deriveKey(context, derived.bytes.size))
        }
    }

    @Test
    fun keysOfHighctidhBecomeOurs() {
        val theirs = load("vectors/peers.json")["highctidh"].asJsonArray.first()
        val key = SecretKey.fromHighctidh(511, theirs["secret"].bytes)
        assertEquals("SecretKey($SET, ctidh-220, PLAIN)", SecretKey.fromPem(key.toPem()).toString())
        assertEquals(PublicKey.fromHighctidh(511, theirs["public"].bytes), key.publicKey())
        assertEquals(7, refusal { SecretKey.fromHighctidh(512, ByteArray(74)) }.code)
        assertEquals(1002, refusal { PublicKey.fromHighctidh(-1, theirs["public"].bytes) }.code)
    }

    @Test
    fun aPeerWhoCancelsOurKeyDoesNotGetTheSecret() {
        fun integer(value: JsonElement) = BigInteger(1, value.bytes.reversedArray())
        val case = load("vectors/hybrid.json")["plain"].asJsonArray.first()
        val prime = load("vectors/validation.json")[SET].asJsonArray.first { it["why"].asString == "A = p" }
        val twist = (integer(prime["curve"]) - integer(case["public"])).toByteArray().reversedArray().copyOf(64)
        val key = SecretKey.fromPem(case["secret_file"].asString.toByteArray())
        val shared = key.diffieHellman(PublicKey.fromBytes(Family.PLAIN, SET, twist))
        assertFalse(shared.wasContributory())
        // The formula of docs/formats.md, computed with Python's hashlib.
        val expected = "f4deb9e462cc0bea45617a5b6433ce68332e82ba9b574f45ddba3b84fde90527"
        assertEquals(expected, shared.toBytes().joinToString("") { "%02x".format(it) })
    }

    @Test
    fun invalidKeysAreRefused() {
        for (set in Csidh.parameterSets) {
            val (valid, invalid) = load("vectors/validation.json")[set].asJsonArray.partition { it["valid"].asBoolean }
            assertTrue(valid.isNotEmpty() && invalid.isNotEmpty())
            valid.forEach { PublicKey.fromBytes(Family.PLAIN, set, it["curve"].bytes) }
            invalid.forEach { refusal { PublicKey.fromBytes(Family.PLAIN, set, it["curve"].bytes) } }
        }
    }

    @Test
    fun errorsGiveTheReason() {
        val empty = refusal { PublicKey.fromBytes(Family.PLAIN, SET, ByteArray(0)) }
        assertEquals(1 to "wrong length: expected 64 bytes, found 0", empty.code to empty.message)

        val (plain, hybrid) = Family.entries.map { SecretKey.generate(it, SET) }
        assertEquals(7, refusal { PublicKey.fromBytes(Family.PLAIN, SET, ByteArray(64)) }.code)
        assertEquals(10, refusal { SecretKey.generate(Family.PLAIN, SET + "\u0000") }.code)
        assertEquals(11, refusal { SecretKey.generate(Family.PLAIN, SET, "nope") }.code)
        assertEquals(21, refusal { PublicKey.fromPem(plain.toPem().decodeToString()) }.code)
        assertEquals(29, refusal { plain.diffieHellman(hybrid.publicKey()) }.code)
        assertEquals(1002, refusal { SecretKey.fromSeed(Family.PLAIN, SET, "ctidh", ByteArray(31)) }.code)
    }

    @Test
    fun blindingsCommute() {
        val key = SecretKey.generate(Family.PLAIN, SET).publicKey()
        val first = BlindingKey.generate(SET)
        val second = BlindingKey.fromSeed(SET, "ctidh", ByteArray(Csidh.SEED_SIZE))
        assertEquals(key.blind(first).blind(second), key.blind(second).blind(first))
        assertNotEquals(key, key.blind(first))
    }

    @Test
    fun closingWipesASecret() {
        val structure = filled { key, error -> Native.blindingKeyGenerate(key, name(SET), null, error) }
        val zeros = ByteArray(structure.capacity())
        assertTrue(!structure.copy(zeros.size).contentEquals(zeros))
        Secret(structure).close()
        assertContentEquals(zeros, structure.copy(zeros.size))

        val key = SecretKey.generate(Family.PLAIN, SET)
        val shared = key.diffieHellman(key.publicKey())
        repeat(2) { listOf(key, shared).forEach(AutoCloseable::close) }
        assertFailsWith<IllegalStateException> { key.toPem() }
        assertFailsWith<IllegalStateException> { shared.toBytes() }
    }

    @Test
    fun aLentCopyIsWipedWhateverItsSize() {
        for (size in listOf(0, 1, 4096, 4097, 10_000)) {
            val copy = ByteArray(size) { 1 }.lend { it }
            assertContentEquals(ByteArray(size), copy.copy(size))
        }
    }

    @Test
    fun defaultThreadsShareAKeyOfTheLargestSet() {
        val (alice, bob) = List(2) { SecretKey.generate(Family.HYBRID, Csidh.parameterSets.last()) }
        val expected = bob.diffieHellman(alice.publicKey()).toBytes()
        val threads = Executors.newFixedThreadPool(4)
        val results = threads.invokeAll(List(4) { Callable { alice.diffieHellman(bob.publicKey()).toBytes() } })
        threads.shutdown()
        results.forEach { assertContentEquals(expected, it.get()) }
    }
}
