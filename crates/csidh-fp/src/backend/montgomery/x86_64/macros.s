# The x86-64 routines, as assembler macros over the limb count .LN.
#
# Products are built from rows. A row multiplies a strip of at most eight limbs by one limb and
# adds it to a window held in r8 to r15; the window then moves up by one limb. Up to eight limbs
# there is one strip and everything is unrolled. Above, each strip is a loop over rows.
#
#   rdx  the row's multiplier      rbx  the limb that leaves the window      rax  a low product
#   rbp  zero, up to eight limbs; above, the row counter, with [rsp] zero and [rsp+8] a saved carry

.macro begin
    push rbx
    push rbp
    .if .LN > 8
        push 0
        push 0
    .else
        xor ebp, ebp
    .endif
.endm

.macro finish
    .if .LN > 8
        add rsp, 16
    .endif
    pop rbp
    pop rbx
.endm

.macro carry_into op, register
    .if .LN > 8
        \op \register, [rsp]
    .else
        \op \register, rbp
    .endif
.endm

# `op register, limb` on the low `width` registers of the window.
.macro gather op, width, base
    .set .Lj, 0
    .irp register, r8, r9, r10, r11, r12, r13, r14, r15
        .if .Lj < \width
            \op \register, [\base + 8*.Lj]
        .endif
        .set .Lj, .Lj + 1
    .endr
.endm

.macro scatter width, base
    .set .Lj, 0
    .irp register, r8, r9, r10, r11, r12, r13, r14, r15
        .if .Lj < \width
            mov [\base + 8*.Lj], \register
        .endif
        .set .Lj, .Lj + 1
    .endr
.endm

# [out] = [left] op [right], limb by limb through memory, continuing the carry flag.
.macro stream op, out, left, right
    .set .Lj, 0
    .rept .LN
        mov rax, [\left + 8*.Lj]
        \op rax, [\right + 8*.Lj]
        mov [\out + 8*.Lj], rax
        .set .Lj, .Lj + 1
    .endr
.endm

# Runs `body offset, arguments` for the byte offset of each limb in `from..to`.
.macro limbs from, to, body, arguments:vararg
    .if (\to) > (\from)
        .if .LN > 8
            mov rbp, 8*(\from) - 8*(\to)
        2:
            \body rbp+8*(\to), \arguments
            add rbp, 8
            jnz 2b
        .else
            .set .Li, \from
            .rept (\to) - (\from)
                \body 8*.Li, \arguments
                .set .Li, .Li + 1
            .endr
        .endif
    .endif
.endm

# One product of a row. The high half lands in the register that the previous cell has just
# emptied, which is what moves the window without a rotation of names.
.macro cell j, below, here, above, width, strip, empty, growing
    .if \j < \width
        mulx \here, rax, [\strip + 8*\j]
        .if !\empty && \j < \width - 1
            adox \here, \above
        .elseif !\empty && !\growing
            carry_into adox, \here
        .endif
        adcx \below, rax
        .if \j == \width - 1
            carry_into adcx, \here
        .endif
    .endif
.endm

.macro cells arguments:vararg
    cell 0, rbx, r8, r9, \arguments
    cell 1, r8, r9, r10, \arguments
    cell 2, r9, r10, r11, \arguments
    cell 3, r10, r11, r12, \arguments
    cell 4, r11, r12, r13, \arguments
    cell 5, r12, r13, r14, \arguments
    cell 6, r13, r14, r15, \arguments
    cell 7, r14, r15, r15, \arguments
.endm

# window + rdx * [strip], plus [out] if `adding`; the low limb goes to [out]. The sum always fits.
# CF and OF must be clear. `empty` takes the window as zero; `growing` says that its top limb is
# zero, so that OF cannot leave it.
.macro row width, strip, out, adding, empty=0, growing=0
    .if \adding
        mov rbx, [\out]
        .if !\empty
            adox rbx, r8
        .endif
    .elseif \empty
        xor ebx, ebx
    .else
        mov rbx, r8
    .endif
    cells \width, \strip, \empty, \growing
    mov [\out], rbx
.endm

# The current strip of `strip` times one limb of `multipliers`, into its place in [rdi].
.macro strip_row offset, strip, multipliers, adding, empty=0
    mov rdx, [\multipliers + \offset]
    xor eax, eax
    row .Lwidth, \strip+8*.Lat, rdi+\offset+8*.Lat, \adding, \empty
.endm

# Adds to the window the limbs of [rdi] that it has reached, and the previous strip's carry.
.macro absorb
    .if .Lat
        shr qword ptr [rsp+8], 1
    .else
        xor eax, eax
    .endif
    gather adc, .Lwidth, rdi+8*.Lat+8*.LN
    .if .Lstrips > 1
        adc qword ptr [rsp+8], 0
    .endif
.endm

# [rdi] = [rsi] * [rcx], plus [rdi] if `adding`.
.macro product_strip adding
    .set .Ladding, (\adding + .Lat) != 0
    strip_row 0, rsi, rcx, .Ladding, 1
    limbs 1, .LN, strip_row, rsi, rcx, .Ladding
    .if \adding
        absorb
    .endif
    scatter .Lwidth, rdi+8*.Lat+8*.LN
.endm

# [out] = |[left] - [right]|, and rax = all ones if the difference is negative.
.macro distance out, left, right
    xor eax, eax
    stream sbb, rdi, \right, \left
    xor eax, eax
    stream sbb, \out, \left, \right
    stream cmovc, \out, \out, rdi
    sbb rax, rax
.endm

# [rdi] = [rsi] * [rcx] by one level of Karatsuba's method, with .LN the size of a half. The middle
# term is a0 b0 + a1 b1 + (a0 - a1)(b1 - b0). Its last product and that product's two factors
# follow the result in memory.
.macro karatsuba
    distance rdi+48*.LN, rsi, rsi+8*.LN
    mov rdx, rax
    distance rdi+56*.LN, rcx+8*.LN, rcx
    xor rax, rdx
    push rax

    begin
    strips 8, product_strip 0
    add rdi, 16*.LN
    add rsi, 8*.LN
    add rcx, 8*.LN
    strips 8, product_strip 0
    add rdi, 16*.LN
    lea rsi, [rdi + 16*.LN]
    lea rcx, [rdi + 24*.LN]
    strips 8, product_strip 0
    finish

    # The middle term, in [rdi] and rdx. If negative, the last product is complemented, and the
    # first carry completes its negation.
    pop rdx
    .set .Lj, 0
    .rept 2*.LN
        xor [rdi + 8*.Lj], rdx
        .set .Lj, .Lj + 1
    .endr
    mov rax, rdx
    add rax, rax
    .set .Lj, 0
    .rept 2*.LN
        mov rax, [rdi + 8*.Lj]
        adcx rax, [rdi - 32*.LN + 8*.Lj]
        adox rax, [rdi - 16*.LN + 8*.Lj]
        mov [rdi + 8*.Lj], rax
        .set .Lj, .Lj + 1
    .endr
    mov ecx, 0
    adcx rdx, rcx
    adox rdx, rcx

    xor eax, eax
    stream adc, rdi-24*.LN, rdi-24*.LN, rdi
    stream adc, rdi-16*.LN, rdi-16*.LN, rdi+8*.LN
    .set .Lj, 0
    .rept .LN
        adc rdx, [rdi - 8*.LN + 8*.Lj]
        mov [rdi - 8*.LN + 8*.Lj], rdx
        mov edx, 0
        .set .Lj, .Lj + 1
    .endr
.endm

# [rdi] = the sum of a_i a_j for i < j, with a at [rsi]; its lowest limb is left unwritten. Within
# the strip, row j is j limbs wide.
.macro triangle_strip
    .set .Ladding, .Lat != 0
    .set .Lj, 1
    .irp top, r8, r9, r10, r11, r12, r13, r14, r15
        .if .Lj <= .Lwidth
            xor \top, \top
        .endif
        .if .Lj < .Lwidth
            mov rdx, [rsi + 8*.Lat + 8*.Lj]
            .if .Lat + .Lj == 1
                mulx r8, rax, [rsi]
                mov [rdi + 8], rax
            .else
                row .Lj, rsi+8*.Lat, rdi+16*.Lat+8*.Lj, .Ladding, 0, 1
            .endif
        .endif
        .set .Lj, .Lj + 1
    .endr
    limbs .Lat+.Lwidth, .LN, strip_row, rsi, rsi, .Ladding
    scatter .Lwidth, rdi+8*.Lat+8*.LN
.endm

# Turns that triangle into the square: each carry chain adds it once to the squares of the limbs.
.macro diagonal
    xor eax, eax
    .set .Lj, 0
    .rept .LN
        mov rdx, [rsi + 8*.Lj]
        mulx rbx, rax, rdx
        .if .Lj
            adcx rax, [rdi + 16*.Lj]
            adox rax, [rdi + 16*.Lj]
        .endif
        adcx rbx, [rdi + 16*.Lj + 8]
        adox rbx, [rdi + 16*.Lj + 8]
        mov [rdi + 16*.Lj], rax
        mov [rdi + 16*.Lj + 8], rbx
        .set .Lj, .Lj + 1
    .endr
.endm

# Clears the window's low limb with a multiple of the low limbs of p, at [rcx]. The multiplier
# takes the place of the cleared limb, for the rows that multiply it by the rest of p.
.macro quotient_row offset, unused
    mov rdx, r8
    imul rdx, [rcx + 8*.LN]
    .if .LN > 8
        mov [rdi + \offset + 8*.Lat], rdx
    .endif
    xor eax, eax
    mov rbx, r8
    cells .Lwidth, rcx, 0, 0
.endm

# Clears one strip of [rdi] with a multiple of p. If the `skipped` low limbs of p are all ones, the
# strip is its own quotient, and their rows would leave the window as it was loaded.
.macro reduce_strip skipped
    gather mov, .Lwidth, rdi+8*.Lat
    .if \skipped
        limbs \skipped, .LN, strip_row, rdi, rcx, 1
    .else
        limbs 0, .Lwidth, quotient_row, 0
        limbs .Lwidth, .LN, strip_row, rdi, rcx, 1
    .endif
    absorb
    .if .LN > 8
        scatter .Lwidth, rdi+8*.Lat+8*.LN
    .endif
.endm

# Montgomery's reduction of [rdi]. The result, below 2p, is in the window up to eight limbs and
# in the high half of [rdi] above. No strip may be wider than a nonzero number of skipped limbs.
.macro reduction skipped
    .if \skipped && \skipped < 8
        strips \skipped, reduce_strip \skipped
    .else
        strips 8, reduce_strip \skipped
    .endif
.endm

# [rsi] = the window `op` p, or the window as it is if the carry out says `keep`.
.macro correct op, keep
    scatter .LN, rsi
    xor eax, eax
    gather \op, .LN, rcx
    gather \keep, .LN, rsi
    scatter .LN, rsi
.endm

# [rsi] = [left] - [right], plus p if that borrows. The borrow waits in CF while OF carries.
.macro difference left, right
    xor eax, eax
    stream sbb, rsi, \left, \right
    sbb rax, rax
    add rax, rax
    .set .Lj, 0
    .rept .LN
        mov eax, 0
        cmovc rax, [rcx + 8*.Lj]
        adox rax, [rsi + 8*.Lj]
        mov [rsi + 8*.Lj], rax
        .set .Lj, .Lj + 1
    .endr
.endm
