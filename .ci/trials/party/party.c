/* Reads a hybrid public key file of csidh-4096. Prints that of a new key, and the shared secret. */

#include <csidh.h>
#include <stdio.h>

int main(void) {
    char text[CSIDH_MAX_OUTPUT_BYTES];
    uint8_t bytes[CSIDH_SHARED_SECRET_BYTES];
    csidh_secret_key secret;
    csidh_public_key peer, ours;
    csidh_shared_secret shared;
    csidh_error error;
    size_t len = fread(text, 1, sizeof text, stdin);
    if (csidh_public_key_from_pem(&peer, text, len, &error) ||
        csidh_secret_key_generate(&secret, CSIDH_HYBRID, "csidh-4096", NULL, &error) ||
        csidh_secret_key_public_key(&ours, &secret, &error) ||
        csidh_public_key_to_pem(text, sizeof text, NULL, &ours, &error) ||
        csidh_diffie_hellman(&shared, &secret, &peer, &error) ||
        csidh_shared_secret_to_bytes(bytes, sizeof bytes, NULL, &shared, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    fputs(text, stdout);
    for (size_t i = 0; i < sizeof bytes; i++) printf("%02x", bytes[i]);
    return puts("") == EOF;
}
