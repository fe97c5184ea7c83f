// The aarch64 routines, as assembler macros over the limb count .LN.
//
// Products are built from rows. A row multiplies a strip of at most eight limbs by one limb and
// adds it to a window, which then moves up by one limb. Strip and window stay in registers. Up to
// eight limbs there is one strip and everything is unrolled. Above, each strip is a loop over rows.
//
// Sums need only x0 to x17, which no function has to save. x18, x19 and x29 are never touched.

// The window. t8 takes the carry out of a full one.
t0 .req x4
t1 .req x5
t2 .req x6
t3 .req x7
t4 .req x8
t5 .req x9
t6 .req x10
t7 .req x1
t8 .req x24

// The strip.
u0 .req x11
u1 .req x12
u2 .req x13
u3 .req x14
u4 .req x15
u5 .req x16
u6 .req x17
u7 .req x2

// Halves of products, on their way from the multiplier to the adder.
k0 .req x20
k1 .req x21
k2 .req x22
k3 .req x23

// The addresses of a sum's terms are overwritten by the last limbs that are loaded from them.
result .req x0
left .req x1
right .req x2
modulus .req x3

source .req x0      // the operand that is cut into strips
previous .req x0    // in a square, the limb below the row's factor
factors .req x3     // the operand that gives each row its factor
factor .req x25
wide .req x26       // the double-length sum, from the current strip's place on
cursor .req x27     // the row's offset in bytes
saved .req x28      // the carry from one strip to the next
limb .req x30

// Runs `body offset, arguments` for the byte offset of each limb in `from..to`.
.macro limbs from, to, body, arguments:vararg
    .if (\to) > (\from)
        .if .LN > 8
            mov cursor, 8*(\from)
        2:
            \body cursor, \arguments
            add cursor, cursor, 8
            cmp cursor, 8*(\to)
            b.ne 2b
        .else
            .set .Li, \from
            .rept (\to) - (\from)
                \body 8*.Li, \arguments
                .set .Li, .Li + 1
            .endr
        .endif
    .endif
.endm

// `op` is `ld` or `st`: moves limbs j and j + 1 of a strip, as far as it has them.
.macro pair op, even, odd, j, base, at
    .if \j + 1 < .Lwidth
        \op\()p \even, \odd, [\base, 8*(\at + \j)]
    .elseif \j < .Lwidth
        \op\()r \even, [\base, 8*(\at + \j)]
    .endif
.endm

// Loads or stores the registers t or u, from limb `at` of `base` on.
.macro bank op, name, base, at=0
    pair \op, \name\()0, \name\()1, 0, \base, \at
    pair \op, \name\()2, \name\()3, 2, \base, \at
    pair \op, \name\()4, \name\()5, 4, \base, \at
    pair \op, \name\()6, \name\()7, 6, \base, \at
.endm

// One link of a carry chain: `first` starts it at position zero, and `later` continues it.
.macro link first, later, position, operands:vararg
    .if \position
        \later \operands
    .else
        \first \operands
    .endif
.endm

// `into` = t ± u, continuing the chain of the previous strip.
.macro chain first, later, into
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .if \j < .Lwidth
            link \first, \later, .Lat+\j, \into\j, t\j, u\j
        .endif
    .endr
.endm

// `op into, from, rest` on each limb of two banks.
.macro each op, into, from, rest:vararg
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .if \j < .Lwidth
            \op \into\j, \from\j, \rest
        .endif
    .endr
.endm

// Sums and differences

// t = [left] ± [right] on the current strip.
.macro combine first, later, left, right
    bank ld, t, \left, .Lat
    bank ld, u, \right, .Lat
    chain \first, \later, t
.endm

// Up to eight limbs: [result] = t − u, or t if that is negative.
.macro subtract_if_possible
    chain subs, sbcs, u
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .if \j < .LN
            csel t\j, t\j, u\j, lo
        .endif
    .endr
    bank st, t, result
.endm

// Above eight limbs, sums go through [result] in strips of four, which spares `left` and `right`.
.macro stream first, later, left, right
    combine \first, \later, \left, \right
    bank st, t, result, .Lat
.endm

// Adds p to [result] under the mask in u4.
.macro add_back
    bank ld, t, result, .Lat
    bank ld, u, modulus, .Lat
    each and, u, u, u4
    chain adds, adcs, t
    bank st, t, result, .Lat
.endm

// Negates [result] if `mask` is all ones: complements it, and subtracts −1.
.macro negate_under mask
    bank ld, t, result, .Lat
    each eor, t, t, \mask
    .irp j, 0, 1, 2, 3
        .if \j < .Lwidth
            link subs, sbcs, .Lat+\j, t\j, t\j, \mask
        .endif
    .endr
    bank st, t, result, .Lat
.endm

// Adds one limb to [result].
.macro ripple term
    bank ld, t, result, .Lat
    .irp j, 0, 1, 2, 3
        .if .Lat + \j == 0
            adds t0, t0, \term
        .elseif \j < .Lwidth
            adcs t\j, t\j, xzr
        .endif
    .endr
    bank st, t, result, .Lat
.endm

// [result] = [left] − [right], plus p if that is negative.
.macro difference left, right
    .if .LN > 8
        strips 4, stream subs, sbcs, \left, \right
        sbc u4, xzr, xzr
        strips 4, add_back
    .else
        combine subs, sbcs, \left, \right
        bank ld, u, modulus
        each csel, u, u, xzr, lo
        chain adds, adcs, t
        bank st, t, result
    .endif
.endm

// Rows
//
// There is one carry flag, so a row of .Lrow limbs is two chains: the low halves of its products,
// then the high halves. Each multiplication starts four links before its result is added, so that
// in-order cores need not wait for it.

// Runs `body j, j + 1, j mod 4, j + 4, arguments` for each j of a full row.
.macro cells body, arguments:vararg
    \body 0, 1, 0, 4, \arguments
    \body 1, 2, 1, 5, \arguments
    \body 2, 3, 2, 6, \arguments
    \body 3, 4, 3, 7, \arguments
    \body 4, 5, 0, 8, \arguments
    \body 5, 6, 1, 9, \arguments
    \body 6, 7, 2, 10, \arguments
    \body 7, 8, 3, 11, \arguments
.endm

// Starts the first four multiplications of a chain, from limb `from` on.
.macro lead op, by, from=0
    .irp j, 0, 1, 2, 3
        .if \j >= \from && \j < .Lrow
            \op k\j, u\j, \by
        .endif
    .endr
.endm

// In a row that `cancels`, the lowest limb becomes zero, so it carries unless it was zero already.
// Its register then takes the first high half, which the next quotient is waiting for.
.macro low_cell j, above, k, ahead, by, cancels
    .if \j < .Lrow
        .if \cancels && \j == 0
            cmp t0, 1
            umulh t0, u0, \by
        .else
            link adds, adcs, \j, t\j, t\j, k\k
        .endif
        .if \ahead < .Lrow
            mul k\k, u\ahead, \by
        .elseif !\cancels || \k
            umulh k\k, u\k, \by
        .endif
        .if \above == .Lrow
            adc t\above, xzr, xzr
        .endif
    .endif
.endm

.macro low_halves by, cancels=0
    lead mul, \by, \cancels
    cells low_cell, \by, \cancels
.endm

// As `low_halves`, on a window of zeros.
.macro first_low_halves by
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7, 8
        .if \j < .Lrow
            mul t\j, u\j, \by
        .elseif \j == .Lrow
            mov t\j, xzr
        .endif
    .endr
    lead umulh, \by
.endm

// Each sum lands one register lower, which is what moves the window.
.macro high_cell j, above, k, ahead, by, carrying, cancels=0
    .if \j < .Lrow
        .if \cancels && \j == 0
            adds t0, t1, t0
            mul limb, t0, limb
        .else
            link adds, adcs, \j+\carrying, t\j, t\above, k\k
        .endif
        .if \ahead < .Lrow
            umulh k\k, u\ahead, \by
        .endif
    .endif
.endm

// window + strip · `by`, plus [wide + offset] if `adding`; the low limb goes there. The sum always
// fits. `halves` is one of the two macros above.
.macro row halves, by, offset, adding
    .if \adding
        ldr limb, [wide, \offset]
    .endif
    \halves \by
    .if \adding
        adds t0, t0, limb
    .endif
    str t0, [wide, \offset]
    cells high_cell, \by, (\adding)
.endm

// The row of one limb of [factors].
.macro factor_row offset, adding, halves=low_halves
    ldr factor, [factors, \offset]
    row \halves, factor, \offset, \adding
.endm

// Products

.macro absorb_pair j, even, odd
    pair ld, k0, k1, \j, limb, 0
    .if \j < .Lwidth
        link adds, adcs, .Lat+\j, \even, \even, k0
    .endif
    .if \j + 1 < .Lwidth
        adcs \odd, \odd, k1
    .endif
.endm

// After a strip's last row, the window stands N limbs above `wide`. If `adding`, it takes in the
// limbs that are there and the previous strip's carry. If `storing`, it then replaces them.
.macro close_strip adding, storing=1
    add limb, wide, 8*.LN
    .if \adding
        .if .Lat
            cmp saved, 1
        .endif
        absorb_pair 0, t0, t1
        absorb_pair 2, t2, t3
        absorb_pair 4, t4, t5
        absorb_pair 6, t6, t7
        .if .Lstrips > 1
            adc saved, xzr, xzr
        .endif
    .endif
    .if \storing
        bank st, t, limb
    .endif
    .if .LN > 8
        add wide, wide, 8*.Lwidth
    .endif
.endm

// [wide] = [source] · [factors], plus [wide] if `adding`.
.macro product_strip adding
    .set .Lrow, .Lwidth
    bank ld, u, source, .Lat
    factor_row 0, \adding+.Lat, first_low_halves
    limbs 1, .LN, factor_row, \adding+.Lat
    close_strip \adding
.endm

// [wide] = [factors]². Row j multiplies a_j by the j low limbs of 2a and by a_j itself. Those limbs
// lack the top bit of a_(j−1), so the limb by which the window grows starts as a_j times that bit.
// After its row, a_j gives way to limb j of 2a. No doubling pass follows.
.macro square_strip
    bank ld, u, factors, .Lat
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
        .set .Lrow, \j + 1
        .if .Lat + \j == 0
            row first_low_halves, u0, 0, 0
            lsl u0, u0, 1
        .elseif \j < .Lwidth
            ldr previous, [factors, 8*(.Lat + \j - 1)]
            and t\j, u\j, previous, asr 63
            row low_halves, u\j, 8*(.Lat+\j), .Lat
            .if .Lat + \j < .LN - 1
                extr u\j, u\j, previous, 63
            .endif
        .endif
    .endr
    .set .Lrow, .Lwidth
    limbs .Lat+.Lwidth, .LN, factor_row, .Lat
    close_strip 0
.endm

// Clears the window's low limb with a multiple of the strip, which holds the low limbs of p. The
// quotient takes the place of the cleared limb, for the rows that multiply it by the rest of p.
// It arrives in `limb`, where this row leaves the next one.
.macro quotient_row offset, unused
    mov factor, limb
    ldr limb, [modulus, 8*.LN]
    .if .LN > 8
        str factor, [wide, \offset]
    .endif
    low_halves factor, 1
    cells high_cell, factor, 0, 1
.endm

// Clears one strip of [wide] with a multiple of p. If the `skipped` low limbs of p are all ones, the
// strip is its own quotient, and their rows would leave the window as it was loaded.
.macro reduce_strip skipped
    .set .Lrow, .Lwidth
    bank ld, t, wide
    .if \skipped
        .set .Ldone, \skipped
    .else
        ldr limb, [modulus, 8*.LN]
        bank ld, u, modulus
        mul limb, t0, limb
        limbs 0, .Lwidth, quotient_row, 0
        .set .Ldone, .Lwidth
    .endif
    .if .LN > 8
        bank ld, u, wide
        limbs .Ldone, .LN, factor_row, 1
        close_strip 1
    .else
        close_strip 1, 0
    .endif
.endm

// Montgomery's reduction of [wide]. The result, below 2p, is in the window up to eight limbs, with
// p still in the strip. Above, it is the high half of the sum, where `wide` ends up. No strip may be
// wider than a nonzero number of skipped limbs.
.macro reduction skipped
    .if \skipped && \skipped < 8
        strips \skipped, reduce_strip \skipped
    .else
        strips 8, reduce_strip \skipped
    .endif
.endm
