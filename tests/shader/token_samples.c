#include "token_samples.h"

/* clang-format off */
const struct code vertex_3 = CODE(
    VERTEX(3, 0),
    DECLARE(USAGE_NORMAL, 1, TO(INPUT, 2)), DECLARE(USAGE_POSITION, 0, TO(OUTPUT, 0)),
    DECLARE(USAGE_NORMAL, 0, TO(OUTPUT, 3)), DECLARE(USAGE_POINT_SIZE, 0, TO(OUTPUT, 4)), DECLARE_CUBE(1),
    OP(LOOP, 2), FROM(LOOP, 0), FROM(INTEGER, 2),
    OP(IF, 1), FROM(BOOLEAN, 3),
    OP(ADD, 4), TO(TEMP, 0), FROM(TEMP, 0), FROM(FLOAT, 7) | RELATIVE, FROM(LOOP, 0),
    OP(ELSE, 0),
    OP(TEXLDL, 3), TO(OUTPUT, 3), FROM(INPUT, 2), FROM(SAMPLER, 1),
    OP(ENDIF, 0), OP(ENDLOOP, 0),
    OP(M4X4, 3), TO(OUTPUT, 0), FROM(TEMP, 0), FROM(FLOAT, 20));

const struct code pixel_2 = CODE(
    PIXEL(2, 0),
    OP(DEF, 5), TO(FLOAT, 30), 1, 2, 3, 4,
    DECLARE(0, 0, TO(TEXTURE, 5)), DECLARE_CUBE(9),
    OP(TEX, 3), TO(TEMP, 0), FROM(TEXTURE, 5), FROM(SAMPLER, 9),
    OP(MAD, 4), TO(TEMP, 0), FROM(TEMP, 0), FROM(FLOAT, 4), FROM(FLOAT, 30),
    OP(M3X2, 3), TO(TEMP, 1), FROM(TEMP, 0), FROM(FLOAT, 20),
    OP(TEXKILL, 1), TO(TEMP, 1),
    OP(ADD, 3), TO(TARGET, 2), FROM(TEMP, 1), FROM(FLOAT, 6));

const struct code pixel_1 = CODE(
    PIXEL(1, 3),
    SIO_TEX, TO(TEXTURE, 0),
    SIO_TEXM3X3PAD, TO(TEXTURE, 1), FROM(TEXTURE, 0),
    SIO_TEXM3X3PAD, TO(TEXTURE, 2), FROM(TEXTURE, 0),
    SIO_TEXM3X3VSPEC, TO(TEXTURE, 3), FROM(TEXTURE, 0),
    SIO_LRP, TO(TEMP, 0), FROM(INPUT, 1), FROM(TEXTURE, 3), FROM(FLOAT, 1));
/* clang-format on */

const struct code *const token_samples[] = { &vertex_3, &pixel_2, &pixel_1, nullptr };
