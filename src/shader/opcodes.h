/* Every instruction: its name, its number, its operands, and the emitter's function and a detail for it.
 *
 * The numbers below 256 are shader model 4's. The operand letters are:
 *   F U D    a destination of floats, integers or doubles. A true result is 1.0 in F and all ones in U.
 *   f u i d  a source of floats, unsigned or signed integers, or doubles: one for each component written
 *   v w      a source of four floats, or four integers
 *   s n      a source of one float, or one integer
 *   r        something that the function looks at itself: a resource, sampler, label or stream
 */
#pragma once

/* clang-format off */
#define OPCODES(X) \
    X(MOV,                54, "Ff",     move,             0) \
    X(MOVC,               55, "Fuff",   choose,           0) \
    X(SWAPC,             142, "FFwvv",  swap,             0) \
    X(ADD,                 0, "Fff",    binary,           SpvOpFAdd) \
    X(DIV,                14, "Fff",    binary,           SpvOpFDiv) \
    X(MUL,                56, "Fff",    multiply,         0) \
    X(MAD,                50, "Ffff",   multiply,         0) \
    X(DP2,                15, "Fvv",    dot,              2) \
    X(DP3,                16, "Fvv",    dot,              3) \
    X(DP4,                17, "Fvv",    dot,              4) \
    X(MIN,                51, "Fff",    function,         GLSLstd450NMin) \
    X(MAX,                52, "Fff",    function,         GLSLstd450NMax) \
    X(EXP,                25, "Ff",     function,         GLSLstd450Exp2) \
    X(LOG,                47, "Ff",     function,         GLSLstd450Log2) \
    X(FRC,                26, "Ff",     function,         GLSLstd450Fract) \
    X(ROUND_NE,           64, "Ff",     function,         GLSLstd450RoundEven) \
    X(ROUND_NI,           65, "Ff",     function,         GLSLstd450Floor) \
    X(ROUND_PI,           66, "Ff",     function,         GLSLstd450Ceil) \
    X(ROUND_Z,            67, "Ff",     function,         GLSLstd450Trunc) \
    X(RSQ,                68, "Ff",     function,         GLSLstd450InverseSqrt) \
    X(SQRT,               75, "Ff",     function,         GLSLstd450Sqrt) \
    X(RCP,               129, "Ff",     reciprocal,       0) \
    X(SINCOS,             77, "FFv",    sine_cosine,      0) \
    X(EQ,                 24, "Uff",    compare,          SpvOpFOrdEqual) \
    X(NE,                 57, "Uff",    compare,          SpvOpFUnordNotEqual) \
    X(LT,                 49, "Uff",    compare,          SpvOpFOrdLessThan) \
    X(GE,                 29, "Uff",    compare,          SpvOpFOrdGreaterThanEqual) \
    X(DERIV_RTX,          11, "Ff",     derivative,       SpvOpDPdx) \
    X(DERIV_RTY,          12, "Ff",     derivative,       SpvOpDPdy) \
    X(DERIV_RTX_COARSE,  122, "Ff",     derivative,       SpvOpDPdxCoarse) \
    X(DERIV_RTX_FINE,    123, "Ff",     derivative,       SpvOpDPdxFine) \
    X(DERIV_RTY_COARSE,  124, "Ff",     derivative,       SpvOpDPdyCoarse) \
    X(DERIV_RTY_FINE,    125, "Ff",     derivative,       SpvOpDPdyFine) \
    X(FTOI,               27, "Uf",     to_integer,       KIND_SINT) \
    X(FTOU,               28, "Uf",     to_integer,       KIND_UINT) \
    X(ITOF,               43, "Fi",     convert,          KIND_FLOAT) \
    X(UTOF,               86, "Fu",     convert,          KIND_FLOAT) \
    X(F32TOF16,          130, "Uf",     to_half,          0) \
    X(F16TOF32,          131, "Fu",     from_half,        0) \
    X(AND,                 1, "Uuu",    binary,           SpvOpBitwiseAnd) \
    X(OR,                 60, "Uuu",    binary,           SpvOpBitwiseOr) \
    X(XOR,                87, "Uuu",    binary,           SpvOpBitwiseXor) \
    X(NOT,                59, "Uu",     unary,            SpvOpNot) \
    X(IADD,               30, "Uii",    binary,           SpvOpIAdd) \
    X(INEG,               40, "Ui",     unary,            SpvOpSNegate) \
    X(IMAD,               35, "Uiii",   integer_mad,      0) \
    X(UMAD,               82, "Uuuu",   integer_mad,      0) \
    X(IMUL,               38, "UUww",   wide_multiply,    SpvOpSMulExtended) \
    X(UMUL,               81, "UUww",   wide_multiply,    SpvOpUMulExtended) \
    X(UADDC,             132, "UUww",   with_carry,       SpvOpIAddCarry) \
    X(USUBB,             133, "UUww",   with_carry,       SpvOpISubBorrow) \
    X(UDIV,               78, "UUww",   integer_divide,   0) \
    X(IMAX,               36, "Uii",    function,         GLSLstd450SMax) \
    X(IMIN,               37, "Uii",    function,         GLSLstd450SMin) \
    X(UMAX,               83, "Uuu",    function,         GLSLstd450UMax) \
    X(UMIN,               84, "Uuu",    function,         GLSLstd450UMin) \
    X(IEQ,                32, "Uii",    compare,          SpvOpIEqual) \
    X(INE,                39, "Uii",    compare,          SpvOpINotEqual) \
    X(ILT,                34, "Uii",    compare,          SpvOpSLessThan) \
    X(IGE,                33, "Uii",    compare,          SpvOpSGreaterThanEqual) \
    X(ULT,                79, "Uuu",    compare,          SpvOpULessThan) \
    X(UGE,                80, "Uuu",    compare,          SpvOpUGreaterThanEqual) \
    X(ISHL,               41, "Uiu",    shift,            SpvOpShiftLeftLogical) \
    X(ISHR,               42, "Uiu",    shift,            SpvOpShiftRightArithmetic) \
    X(USHR,               85, "Uuu",    shift,            SpvOpShiftRightLogical) \
    X(COUNTBITS,         134, "Uu",     unary,            SpvOpBitCount) \
    X(BFREV,             141, "Uu",     unary,            SpvOpBitReverse) \
    X(FIRSTBIT_LO,       136, "Uu",     function,         GLSLstd450FindILsb) \
    X(FIRSTBIT_HI,       135, "Uu",     highest_bit,      GLSLstd450FindUMsb) \
    X(FIRSTBIT_SHI,      137, "Ui",     highest_bit,      GLSLstd450FindSMsb) \
    X(UBFE,              138, "Uuuu",   extract_bits,     0) \
    X(IBFE,              139, "Uuui",   extract_bits,     0) \
    X(BFI,               140, "Uuuuu",  insert_bits,      0) \
    X(MSAD,              213, "Uuuu",   masked_distance,  0) \
    X(DMOV,              199, "Dd",     move,             0) \
    X(DMOVC,             200, "Dudd",   choose,           0) \
    X(DADD,              191, "Ddd",    binary,           SpvOpFAdd) \
    X(DMUL,              194, "Ddd",    binary,           SpvOpFMul) \
    X(DDIV,              210, "Ddd",    binary,           SpvOpFDiv) \
    X(DFMA,              211, "Dddd",   function,         GLSLstd450Fma) \
    X(DMAX,              192, "Ddd",    function,         GLSLstd450NMax) \
    X(DMIN,              193, "Ddd",    function,         GLSLstd450NMin) \
    X(DRCP,              212, "Dd",     reciprocal,       0) \
    X(DEQ,               195, "Udd",    compare,          SpvOpFOrdEqual) \
    X(DNE,               198, "Udd",    compare,          SpvOpFUnordNotEqual) \
    X(DLT,               197, "Udd",    compare,          SpvOpFOrdLessThan) \
    X(DGE,               196, "Udd",    compare,          SpvOpFOrdGreaterThanEqual) \
    X(DTOF,              201, "Fd",     convert,          KIND_FLOAT) \
    X(DTOI,              214, "Ud",     to_integer,       KIND_SINT) \
    X(DTOU,              215, "Ud",     to_integer,       KIND_UINT) \
    X(FTOD,              202, "Df",     convert,          KIND_DOUBLE) \
    X(ITOD,              216, "Di",     convert,          KIND_DOUBLE) \
    X(UTOD,              217, "Du",     convert,          KIND_DOUBLE) \
    X(NOP,                58, "",       nothing,          0) \
    X(ABORT,             207, "",       nothing,          0) \
    X(DEBUG_BREAK,       208, "",       nothing,          0) \
    X(IF,                 31, "n",      if,               0) \
    X(ELSE,               18, "",       else,             0) \
    X(ENDIF,              21, "",       end_block,        OP_IF) \
    X(LOOP,               48, "",       loop,             0) \
    X(ENDLOOP,            22, "",       end_block,        OP_LOOP) \
    X(SWITCH,             76, "n",      switch,           0) \
    X(CASE,                6, "r",      case,             0) \
    X(DEFAULT,            10, "",       case,             0) \
    X(ENDSWITCH,          23, "",       end_block,        OP_SWITCH) \
    X(BREAK,               2, "",       leave,            OP_BREAK) \
    X(BREAKC,              3, "n",      leave,            OP_BREAK) \
    X(CONTINUE,            7, "",       leave,            OP_CONTINUE) \
    X(CONTINUEC,           8, "n",      leave,            OP_CONTINUE) \
    X(RET,                62, "",       return,           0) \
    X(RETC,               63, "n",      return,           0) \
    X(CALL,                4, "r",      call,             0) \
    X(CALLC,               5, "nr",     call,             1) \
    X(FCALL,             120, "r",      interface_call,   0) \
    X(LABEL,              44, "r",      label,            0) \
    X(DISCARD,            13, "n",      discard,          0) \
    X(HS_CONTROL_POINTS, 114, "",       phase,            0) \
    X(HS_FORK,           115, "",       phase,            0) \
    X(HS_JOIN,           116, "",       phase,            0) \
    X(EMIT,               19, "",       primitive,        ADDS_VERTEX) \
    X(CUT,                 9, "",       primitive,        ENDS_STRIP) \
    X(EMIT_CUT,           20, "",       primitive,        ADDS_VERTEX | ENDS_STRIP) \
    X(EMIT_STREAM,       117, "r",      primitive,        ADDS_VERTEX) \
    X(CUT_STREAM,        118, "r",      primitive,        ENDS_STRIP) \
    X(EMIT_CUT_STREAM,   119, "r",      primitive,        ADDS_VERTEX | ENDS_STRIP) \
    X(EVAL_SNAPPED,      203, "Frw",    interpolate,      GLSLstd450InterpolateAtOffset) \
    X(EVAL_SAMPLE_INDEX, 204, "Frn",    interpolate,      GLSLstd450InterpolateAtSample) \
    X(EVAL_CENTROID,     205, "Fr",     interpolate,      GLSLstd450InterpolateAtCentroid) \
    X(SAMPLE,             69, "Fvrr",   sample,           0) \
    X(SAMPLE_C,           70, "Fvrrs",  sample,           SAMPLE_COMPARES) \
    X(SAMPLE_C_LZ,        71, "Fvrrs",  sample,           SAMPLE_COMPARES | SAMPLE_TOP_LEVEL) \
    X(SAMPLE_L,           72, "Fvrrs",  sample,           SAMPLE_LEVEL) \
    X(SAMPLE_D,           73, "Fvrrvv", sample,           SAMPLE_GRADIENTS) \
    X(SAMPLE_B,           74, "Fvrrs",  sample,           SAMPLE_BIAS) \
    X(GATHER4,           109, "Fvrr",   sample,           SAMPLE_GATHERS) \
    X(GATHER4_C,         126, "Fvrrs",  sample,           SAMPLE_GATHERS | SAMPLE_COMPARES) \
    X(GATHER4_PO,        127, "Fvwrr",  sample,           SAMPLE_GATHERS | SAMPLE_OFFSET) \
    X(GATHER4_PO_C,      128, "Fvwrrs", sample,           SAMPLE_GATHERS | SAMPLE_OFFSET | SAMPLE_COMPARES) \
    X(LOD,               108, "Fvrr",   level_of_detail,  0) \
    X(LD,                 45, "Fwr",    fetch,            0) \
    X(LD_MS,              46, "Fwrn",   fetch,            0) \
    X(RESINFO,            61, "Fnr",    image_size,       0) \
    X(SAMPLE_POS,        110, "Frn",    sample_position,  0) \
    X(SAMPLE_INFO,       111, "Fr",     sample_count,     0) \
    X(BUFINFO,           121, "Ur",     buffer_size,      0) \
    X(LD_UAV_TYPED,      163, "Fwr",    read_image,       0) \
    X(STORE_UAV_TYPED,   164, "rwv",    write_image,      0) \
    X(LD_RAW,            165, "Unr",    read_words,       0) \
    X(LD_STRUCTURED,     167, "Unnr",   read_words,       0) \
    X(STORE_RAW,         166, "rnw",    write_words,      0) \
    X(STORE_STRUCTURED,  168, "rnnw",   write_words,      0) \
    X(ATOMIC_AND,        169, "rwn",    atomic,           SpvOpAtomicAnd) \
    X(ATOMIC_OR,         170, "rwn",    atomic,           SpvOpAtomicOr) \
    X(ATOMIC_XOR,        171, "rwn",    atomic,           SpvOpAtomicXor) \
    X(ATOMIC_CMP_STORE,  172, "rwnn",   atomic,           SpvOpAtomicCompareExchange) \
    X(ATOMIC_IADD,       173, "rwn",    atomic,           SpvOpAtomicIAdd) \
    X(ATOMIC_IMAX,       174, "rwn",    atomic,           SpvOpAtomicSMax) \
    X(ATOMIC_IMIN,       175, "rwn",    atomic,           SpvOpAtomicSMin) \
    X(ATOMIC_UMAX,       176, "rwn",    atomic,           SpvOpAtomicUMax) \
    X(ATOMIC_UMIN,       177, "rwn",    atomic,           SpvOpAtomicUMin) \
    X(IMM_ATOMIC_ALLOC,  178, "Ur",     count,            1) \
    X(IMM_ATOMIC_CONSUME, 179, "Ur",    count,            -1) \
    X(IMM_ATOMIC_IADD,   180, "Urwn",   atomic,           SpvOpAtomicIAdd) \
    X(IMM_ATOMIC_AND,    181, "Urwn",   atomic,           SpvOpAtomicAnd) \
    X(IMM_ATOMIC_OR,     182, "Urwn",   atomic,           SpvOpAtomicOr) \
    X(IMM_ATOMIC_XOR,    183, "Urwn",   atomic,           SpvOpAtomicXor) \
    X(IMM_ATOMIC_EXCH,   184, "Urwn",   atomic,           SpvOpAtomicExchange) \
    X(IMM_ATOMIC_CMP_EXCH, 185, "Urwnn", atomic,          SpvOpAtomicCompareExchange) \
    X(IMM_ATOMIC_IMAX,   186, "Urwn",   atomic,           SpvOpAtomicSMax) \
    X(IMM_ATOMIC_IMIN,   187, "Urwn",   atomic,           SpvOpAtomicSMin) \
    X(IMM_ATOMIC_UMAX,   188, "Urwn",   atomic,           SpvOpAtomicUMax) \
    X(IMM_ATOMIC_UMIN,   189, "Urwn",   atomic,           SpvOpAtomicUMin) \
    X(SYNC,              190, "",       synchronize,      0) \
    X(SUB,               256, "Fff",    binary,           SpvOpFSub) \
    X(SLT,               257, "Fff",    compare,          SpvOpFOrdLessThan) \
    X(SGE,               258, "Fff",    compare,          SpvOpFOrdGreaterThanEqual) \
    X(SGN,               259, "Ff",     function,         GLSLstd450FSign) \
    X(CMP,               260, "Ffff",   choose_by_sign,   0) \
    X(CND,               261, "Ffff",   choose_by_half,   0) \
    X(POW,               262, "Fff",    power,            0) \
    X(LRP,               263, "Ffff",   blend,            0) \
    X(DP2ADD,            264, "Fvvs",   dot,              2) \
    X(NRM,               265, "Fv",     normalize,        0) \
    X(CRS,               266, "Fvv",    cross,            0) \
    X(LIT,               267, "Fv",     lighting,         0) \
    X(DST,               268, "Fvv",    distance_vector,  0) \
    X(EXP_PARTS,         269, "Fs",     exponent_parts,   0) \
    X(REFLECT,           270, "Fvv",    reflect,          0) \
    X(TEXKILL,           271, "v",      kill,             0) \
    X(PROJECT,           272, "Fvr",    project,          0) \
    X(BEM,               273, "Fvvr",   bump,             0) \
    X(LUMINANCE,         274, "Fvvr",   luminance,        0) \
    X(TEXLD,             275, "Fvr",    legacy_sample,    0) \
    X(TEXLDP,            276, "Fvr",    legacy_sample,    SAMPLE_PROJECTS) \
    X(TEXLDB,            277, "Fvr",    legacy_sample,    SAMPLE_BIAS) \
    X(TEXLDL,            278, "Fvr",    legacy_sample,    SAMPLE_LEVEL) \
    X(TEXLDD,            279, "Fvrvv",  legacy_sample,    SAMPLE_GRADIENTS)
/* clang-format on */

enum opcode {
#define X(name, number, ...) OP_##name = (number),
    OPCODES(X)
#undef X
        OP_COUNT
};

enum { ADDS_VERTEX = 1, ENDS_STRIP = 2 };
enum { SYNC_THREADS = 1, SYNC_SHARED = 2, SYNC_GROUP_STORAGE = 4, SYNC_ALL_STORAGE = 8 };

enum {
    SAMPLE_COMPARES = 1,
    SAMPLE_TOP_LEVEL = 2,
    SAMPLE_LEVEL = 4,
    SAMPLE_GRADIENTS = 8,
    SAMPLE_BIAS = 16,
    SAMPLE_GATHERS = 32,
    SAMPLE_OFFSET = 64,
    SAMPLE_PROJECTS = 128,
};

/* Null for a number that is no instruction. */
const char *opcode_operands(unsigned opcode);
