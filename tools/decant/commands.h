/* What `decant` can do. Each returns the exit status. */
#pragma once

#include "util/base.h"

struct request {
    const char *const *operands; /* ends with null */
    const char *prefix;          /* --prefix */
    const char *output;          /* --output */
    bool no_overrides;
};

int game_run(const struct request *request);
int game_install(const struct request *request);
int game_uninstall(const struct request *request);
int game_status(const struct request *request);

int prefix_install(const struct request *request);
int prefix_uninstall(const struct request *request);
int prefix_status(const struct request *request);

int doctor(const struct request *request);
int report(const struct request *request);
int list_options(const struct request *request);
