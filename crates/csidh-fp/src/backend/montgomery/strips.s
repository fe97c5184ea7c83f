/* How the routines of every architecture cut .LN limbs into strips. This runs `body` once per strip,
   with .Lat its first limb and .Lwidth its size. The sizes are balanced, and at most `most`. */
.macro strips most, body:vararg
    .set .Lat, 0
    .set .Lstrips, (.LN + \most - 1) / \most
    .rept .Lstrips
        .set .Lwidth, (.LN - .Lat + .Lstrips - 1) / .Lstrips
        \body
        .set .Lat, .Lat + .Lwidth
        .set .Lstrips, .Lstrips - 1
    .endr
.endm
