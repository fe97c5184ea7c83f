/* What a host program may do to a thread that is inside libcsidh. Its argument names one check,
 * since a failure may take the process down. Without one, it lists them. Build it with
 * _FORTIFY_SOURCE, under which glibc refuses some jumps between stacks. */

#define _GNU_SOURCE
#include <csidh.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

#ifdef LARGE_TLS
/* glibc takes this from the stack of every thread that is started. */
_Thread_local char large_tls[2 << 20];
#endif

bool highctidh_2048_validate(const void *curve);
void highctidh_2048_csidh_private(void *secret);
void highctidh_2048_action(void *image, const void *curve, const void *secret);

static csidh_secret_key secret;
static csidh_public_key peer;
static csidh_shared_secret shared;
static volatile bool finished;

static void generate(const char *set) {
    OK(csidh_secret_key_generate(&secret, CSIDH_PLAIN, set, NULL, NULL));
    OK(csidh_secret_key_public_key(&peer, &secret, NULL));
}

static void exchange(void) { OK(csidh_diffie_hellman(&shared, &secret, &peer, NULL)); }

/* As small as musl's default. It lies below every mapping that the library can make. */
static pthread_t start_small_thread(void *(*body)(void *)) {
    static _Alignas(4096) uint8_t guard_and_stack[4096 + 128 * 1024];
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(mprotect(guard_and_stack, 4096, PROT_NONE) == 0);
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstack(&attributes, guard_and_stack + 4096, 128 * 1024) == 0);
    CHECK(pthread_create(&thread, &attributes, body, NULL) == 0);
    return thread;
}

static void *join(pthread_t thread) {
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static size_t mapped_bytes(void) {
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%zu", &pages) == 1 && fclose(file) == 0);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

static void starts_no_thread(void) {
    generate("csidh-1024");
    exchange();
    CHECK(__libc_single_threaded);
}

static void *exchange_and_exit(void *unused) {
    exchange();
    pthread_exit(&shared);
    return unused;
}

/* A build from a clone catches panics, so it aborts if an exit unwinds its frames. */
#ifdef RELEASE
static bool exit_instead_of_filling(uint8_t *buffer, size_t len, void *context) {
    (void)buffer, (void)len;
    pthread_exit(context);
}

static void *exit_within_a_call(void *unused) {
    static uint8_t out[74];
    csidh_ctidh_sample(out, sizeof out, NULL, 512, exit_instead_of_filling, &peer, NULL);
    return unused;
}
#endif

static void survives_the_exit_of_a_thread(void) {
    generate("csidh-512");
    CHECK(join(start_small_thread(exchange_and_exit)) == &shared);
#ifdef RELEASE
    CHECK(join(start_small_thread(exit_within_a_call)) == &peer);
    exchange();
#endif
}

static bool fill_after_a_cancellation_point(uint8_t *buffer, size_t len, void *context) {
    (void)context;
    return getrandom(buffer, len, 0) == (ssize_t)len;
}

static void *work_while_cancelled(void *unused) {
    static csidh_blinding_key blinding;
    static uint8_t out[74];
    CHECK(pthread_cancel(pthread_self()) == 0);
    generate("csidh-512");
    exchange();
    OK(csidh_blinding_key_generate(&blinding, "csidh-512", NULL, NULL));
    OK(csidh_ctidh_sample(out, sizeof out, NULL, 512, fill_after_a_cancellation_point, NULL, NULL));
    finished = true;
    pthread_testcancel();
    return unused;
}

static void survives_cancellation(void) {
    CHECK(join(start_small_thread(work_while_cancelled)) == PTHREAD_CANCELED && finished);
}

static void *exchange_until_cancelled(void *unused) {
    CHECK(pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL) == 0);
    exchange();
    for (;;) pause();
    return unused;
}

/* Waits until the thread has computed for a millisecond, and so is well inside its action. */
static void await_action(pthread_t thread) {
    clockid_t clock;
    struct timespec used = {0, 0};
    CHECK(pthread_getcpuclockid(thread, &clock) == 0);
    while (used.tv_sec == 0 && used.tv_nsec < 1000000 && clock_gettime(clock, &used) == 0)
        usleep(100);
}

static void survives_asynchronous_cancellation(void) {
    generate("csidh-2048");
    pthread_t thread = start_small_thread(exchange_until_cancelled);
    await_action(thread);
    CHECK(pthread_cancel(thread) == 0 && join(thread) == PTHREAD_CANCELED);
}

static sigjmp_buf way_out;

static void jump_out(int signal) { siglongjmp(way_out, signal); }

/* Fills the stack where the abandoned call's frames were, and checks that nothing writes there. */
static __attribute__((noinline)) void watch_the_stack(void) {
    volatile uint8_t canary[48 * 1024];
    for (size_t i = 0; i < sizeof canary; i++) canary[i] = 0x5a;
    usleep(500000);
    for (size_t i = 0; i < sizeof canary; i++) CHECK(canary[i] == 0x5a);
}

static void *exchange_until_signalled(void *unused) {
    static size_t mapped;
    int state;
    mapped = mapped_bytes();
    if (sigsetjmp(way_out, 1) == 0) {
        /* The timer counts the processor's time, so it ends inside the action. */
        const struct itimerval soon = {.it_value = {0, 5000}};
        sigset_t timer;
        CHECK(sigemptyset(&timer) == 0 && sigaddset(&timer, SIGVTALRM) == 0);
        CHECK(pthread_sigmask(SIG_UNBLOCK, &timer, NULL) == 0);
        CHECK(setitimer(ITIMER_VIRTUAL, &soon, NULL) == 0);
        for (;;) exchange();
    }
    watch_the_stack();
    CHECK(mapped_bytes() == mapped);
    CHECK(pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &state) == 0);
    CHECK(state == PTHREAD_CANCEL_ENABLE);
    exchange();
    return unused;
}

static void survives_a_jump(void) {
    sigset_t timer;
    generate("csidh-1024");
    CHECK(sigemptyset(&timer) == 0 && sigaddset(&timer, SIGVTALRM) == 0);
    CHECK(pthread_sigmask(SIG_BLOCK, &timer, NULL) == 0 && signal(SIGVTALRM, jump_out) != SIG_ERR);
    /* The first use of the heap on a thread maps memory, so it must come before the count. */
    mallopt(M_ARENA_MAX, 1);
    join(start_small_thread(exchange_until_signalled));
}

static volatile sig_atomic_t samples;

/* A profiler's handler that needs 48 KiB of the stack that it interrupts. */
static void take_sample(int signal) {
    volatile uint8_t frames[48 * 1024];
    for (size_t i = 0; i < sizeof frames; i += 512) frames[i] = (uint8_t)signal;
    samples++;
}

/* A blocked signal would arrive only once, after the call, however long that took. */
static void can_be_profiled(void) {
    const struct itimerval often = {{0, 1000}, {0, 1000}};
    int most = 0;
    generate("csidh-4096");
    CHECK(signal(SIGPROF, take_sample) != SIG_ERR && setitimer(ITIMER_PROF, &often, NULL) == 0);
    for (int attempt = 0; attempt < 5 && most < 4; attempt++) {
        samples = 0;
        exchange();
        most = samples;
    }
    CHECK(most >= 4);
}

/* Lets the process map only this much more. The limit of `mlockall` has the same effect. */
static void allow_memory(size_t more) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = more == SIZE_MAX ? limit.rlim_max : mapped_bytes() + more;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

static void maps_only_what_its_set_needs(void) {
    generate("csidh-512");
    allow_memory(320 * 1024);
    exchange();
}

static void *work_without_memory(void *unused) {
    static csidh_shared_secret before;
    csidh_error error;
    before = shared;
    allow_memory(256 * 1024);
    CHECK(csidh_diffie_hellman(&shared, &secret, &peer, &error) == CSIDH_ERROR_MEMORY);
    CHECK(strstr(error.message, "stack") && memcmp(&shared, &before, sizeof shared) == 0);
    allow_memory(SIZE_MAX);
    exchange();
    return unused;
}

static void fails_cleanly_without_memory(void) {
    generate("csidh-2048");
    join(start_small_thread(work_without_memory));
}

static uint8_t their_secret[231], their_image[256];
static const uint8_t base_curve[256];
static pthread_barrier_t memory_is_gone;

static void *act_without_memory(void *unused) {
    uint8_t image[sizeof their_image];
    pthread_barrier_wait(&memory_is_gone);
    highctidh_2048_action(image, base_curve, their_secret);
    CHECK(memcmp(image, their_image, sizeof image) == 0 && highctidh_2048_validate(image));
    return unused;
}

/* Two threads at once must take turns on the one reserved stack. */
static void highctidhs_action_needs_no_memory(void) {
    highctidh_2048_csidh_private(their_secret);
    highctidh_2048_action(their_image, base_curve, their_secret);
    CHECK(pthread_barrier_init(&memory_is_gone, NULL, 2) == 0);
    pthread_t other = start_small_thread(act_without_memory);
    allow_memory(0);
    act_without_memory(NULL);
    join(other);
    allow_memory(SIZE_MAX);
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        void (*check)(void);
    } checks[] = {
        {"threads", starts_no_thread},
        {"exit", survives_the_exit_of_a_thread},
        {"cancel", survives_cancellation},
        {"async-cancel", survives_asynchronous_cancellation},
        {"jump", survives_a_jump},
        {"profile", can_be_profiled},
        {"little-memory", maps_only_what_its_set_needs},
        {"no-memory", fails_cleanly_without_memory},
        {"reserve", highctidhs_action_needs_no_memory},
    };
    size_t chosen = 0;
    if (argc == 1) {
        while (chosen < COUNT(checks)) puts(checks[chosen++].name);
        return 0;
    }
    while (strcmp(checks[chosen].name, argv[1]) != 0) CHECK(++chosen < COUNT(checks));
    /* A check that hangs must fail too. */
    alarm(120);
    checks[chosen].check();
    printf("ok: a good guest: %s\n", argv[1]);
    return 0;
}
