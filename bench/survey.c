/* Measures everything for a result file. Each scene gets a process, so that none inherits state, memory or a crash. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <wchar.h>

#include "bench.h"

struct result {
    char json[500];
};

static ARRAY(struct result) results;
static int failures;

static HANDLE start_child(const char *scene, const char *working_set, HANDLE output)
{
    /* The child gets this program's own options too. */
    static wchar_t command[32768];
    swprintf(command, COUNT_OF(command), L"%ls --working-set %hs %hs", GetCommandLineW(), working_set, scene);
    STARTUPINFOW startup = { .cb = sizeof(startup),
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdOutput = output,
                             .hStdError = GetStdHandle(STD_ERROR_HANDLE) };
    PROCESS_INFORMATION child;
    bool started = CreateProcessW(nullptr, command, nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child);
    check_result(started ? S_OK : HRESULT_FROM_WIN32(GetLastError()), "CreateProcess");
    CloseHandle(child.hThread);
    return child.hProcess;
}

void survey_run(const char *scene, const char *working_set)
{
    int ends[2];
    check_result(_pipe(ends, 4096, _O_TEXT) ? E_FAIL : S_OK, "Making a pipe");
    HANDLE child = start_child(scene, working_set, (HANDLE)_get_osfhandle(ends[1]));
    _close(ends[1]);
    FILE *output = _fdopen(ends[0], "r");
    for (struct result result; fgets(result.json, sizeof(result.json), output);) {
        fputs(result.json, stdout);
        fflush(stdout);
        result.json[strcspn(result.json, "\n")] = 0;
        if (!strncmp(result.json, "{\"scene\"", 8))
            ARRAY_PUSH(results, result);
    }
    fclose(output);
    DWORD status;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    if (status) {
        fprintf(stderr, "decant-bench: %s failed with status %#lx\n", scene, status);
        failures++;
    }
}

bool survey_save(const char *path, const char *layer)
{
    FILE *file = results.count ? fopen(path, "w") : nullptr;
    if (file) {
        fprintf(file, "{\"version\": 1, \"architecture\": \"%s\", \"layers\": {\"%s\": [\n", IS_32_BIT ? "x32" : "x64",
                layer);
        FOR_EACH_ITEM (result, results)
            fprintf(file, "%s%s", result == results.items ? "" : ",\n", result->json);
        fputs("\n]}}\n", file);
    }
    if (!file || fclose(file)) {
        fprintf(stderr, "decant-bench: cannot write %s: %s\n", path, results.count ? strerror(errno) : "no scene ran");
        return false;
    }
    printf("Wrote %s; %d scenes failed.\n", path, failures);
    return !failures;
}
