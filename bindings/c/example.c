/* Two parties with hybrid keys derive the same key for a purpose. */

#include <csidh.h>
#include <stdio.h>
#include <string.h>

static const char PURPOSE[] = "example.org chat v1";

/* Validates the bytes that the peer sent, and derives the key that is shared with it. */
static int32_t agree(uint8_t key[32], const csidh_secret_key *secret, const uint8_t *received,
                     size_t len, csidh_error *error) {
    csidh_public_key peer;
    csidh_shared_secret shared;
    int32_t status =
        csidh_public_key_from_bytes(&peer, CSIDH_HYBRID, "csidh-4096", received, len, error);
    if (!status) status = csidh_diffie_hellman(&shared, secret, &peer, error);
    if (!status)
        status = csidh_shared_secret_derive_key(key, 32, &shared, (const uint8_t *)PURPOSE,
                                                strlen(PURPOSE), error);
    csidh_wipe(&shared, sizeof shared);
    return status;
}

/* Generates a secret key, and the bytes to send. */
static int32_t generate(csidh_secret_key *secret, uint8_t sent[544], csidh_error *error) {
    csidh_public_key public_key;
    int32_t status = csidh_secret_key_generate(secret, CSIDH_HYBRID, "csidh-4096", NULL, error);
    if (!status) status = csidh_secret_key_public_key(&public_key, secret, error);
    if (!status) status = csidh_public_key_to_bytes(sent, 544, NULL, &public_key, error);
    return status;
}

int main(void) {
    csidh_secret_key secrets[2];
    uint8_t sent[2][544], keys[2][32];
    csidh_error error;
    int failed = generate(&secrets[0], sent[0], &error) || generate(&secrets[1], sent[1], &error) ||
                 agree(keys[0], &secrets[0], sent[1], sizeof sent[1], &error) ||
                 agree(keys[1], &secrets[1], sent[0], sizeof sent[0], &error);
    int agreed = !failed && memcmp(keys[0], keys[1], 32) == 0;
    csidh_wipe(secrets, sizeof secrets);
    csidh_wipe(keys, sizeof keys);
    if (failed) fprintf(stderr, "%s\n", error.message);
    if (agreed) puts("Both have the same key.");
    return !agreed;
}
