#include "shader/token_layout.h"
#include "harness/test.h"

#define STREAM(number) (1u << 29 | (number))
#define LOAD(reg, type) (2u << 29 | (type) << 16 | (reg))
#define SKIP(words) (5u << 28 | (words) << 16)
#define CONSTANTS(first, count) (4u << 29 | (count) << 25 | (first))
#define EXTENSION(words) (5u << 29 | (words) << 24)
constexpr uint32_t END = UINT32_MAX;

TEST(loads_follow_each_other_within_a_stream_and_data_is_not_read_as_tokens)
{
    const uint32_t tokens[] = { STREAM(2),     LOAD(0, 2),      SKIP(2),    EXTENSION(1), END,
                                LOAD(16, 7),   CONSTANTS(9, 1), 0,          END,          0,
                                float_bits(2), STREAM(1),       LOAD(5, 4), END,          LOAD(1, 1) };
    struct token_layout layout;
    struct shader_error error;
    REQUIRE(token_layout_decode(tokens, sizeof(tokens), &layout, &error));
    EXPECT_EQ(layout.size, sizeof(tokens) - 4);
    EXPECT_EQ(layout.registers, 1 << 0 | 1 << 5 | 1 << 16);
    EXPECT(layout.loads[16].stream == 2 && layout.loads[16].offset == 20 && layout.loads[16].type == 7);
    EXPECT(layout.loads[5].stream == 1 && layout.loads[5].offset == 0);
    REQUIRE(layout.constants.count == 1);
    EXPECT(layout.constants.items[0].reg == 9 && layout.constants.items[0].value[3] == 2);
    free(layout.constants.items);
}

TEST(bad_declarations_are_refused_with_their_cause)
{
    static const struct {
        uint32_t tokens[3];
        const char *cause;
    } cases[] = {
        { { LOAD(0, 2), END }, "before its stream" },      { { STREAM(0), LOAD(17, 2), END }, "no register 17" },
        { { STREAM(0), LOAD(0, 8), END }, "no type 8" },   { { 6u << 29, END }, "no kind of token" },
        { { CONSTANTS(0, 1), END, END }, "no end token" },
    };
    struct token_layout layout;
    struct shader_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(!token_layout_decode(cases[i].tokens, sizeof(cases[i].tokens), &layout, &error));
        EXPECT_THAT(strstr(error.cause, cases[i].cause), "case %d says: %s", (int)i, error.cause);
    }
}

TEST(without_a_size_reading_stops_at_the_limit)
{
    uint32_t *tokens = allocate(TOKEN_LAYOUT_MOST_TOKENS * sizeof(*tokens));
    struct token_layout layout;
    struct shader_error error;
    EXPECT(!token_layout_decode(tokens, SIZE_MAX, &layout, &error));
    tokens[TOKEN_LAYOUT_MOST_TOKENS - 1] = END;
    EXPECT(token_layout_decode(tokens, SIZE_MAX, &layout, &error));
    free(tokens);
}
