/* The queue stores, filters and returns the application's own messages. Decant's messages go to its log. */
#include "d3d11/info_queue.h"

#include "util/reserve.h"

enum { CATEGORY, SEVERITY, ID, PROPERTY_COUNT };
enum { STORAGE, RETRIEVAL, STACK_COUNT };

/* The lists of a D3D11_INFO_QUEUE_FILTER: one for each property to allow, then one for each property to deny. */
enum { LIST_COUNT = 2 * PROPERTY_COUNT };

struct filter_list {
    UINT count;
    UINT *values;
};

static_assert(sizeof(D3D11_INFO_QUEUE_FILTER) == LIST_COUNT * sizeof(struct filter_list));

typedef ARRAY(UINT) value_array;

struct filter {
    value_array lists[LIST_COUNT];
};

struct message {
    UINT properties[PROPERTY_COUNT];
    char *description;
};

struct info_queue {
    struct com_interface iface;
    struct mutex lock;
    ARRAY(struct message) messages;
    ARRAY(struct filter) stacks[STACK_COUNT];
    value_array breaks[PROPERTY_COUNT];
    UINT64 limit, allowed_count, denied_count, discarded_count;
    BOOL is_muted;
};

static void unlock_queue(struct info_queue *const *queue)
{
    mutex_unlock(&(*queue)->lock);
}

/* Declares `queue`, and holds its lock to the end of the block. */
#define LOCK_QUEUE(iface)                                                                         \
    struct info_queue *const queue [[gnu::cleanup(unlock_queue)]] = (struct info_queue *)(iface); \
    mutex_lock(&queue->lock)

static UINT *find_value(const value_array *values, UINT value)
{
    FOR_EACH_ITEM (item, *values) {
        if (*item == value)
            return item;
    }
    return nullptr;
}

/* Filters. Only the top of each stack applies. */

static struct filter *get_top_filter(struct info_queue *queue, int stack)
{
    size_t count = queue->stacks[stack].count;
    return count ? &queue->stacks[stack].items[count - 1] : nullptr;
}

static bool is_allowed(struct info_queue *queue, int stack, const struct message *message)
{
    const struct filter *filter = get_top_filter(queue, stack);
    for (int i = 0; filter && i < PROPERTY_COUNT; i++) {
        if ((filter->lists[i].count && !find_value(&filter->lists[i], message->properties[i])) ||
            find_value(&filter->lists[PROPERTY_COUNT + i], message->properties[i]))
            return false;
    }
    return true;
}

static void clear_filter(struct filter *filter)
{
    for (int i = 0; filter && i < LIST_COUNT; i++) {
        free(filter->lists[i].items);
        filter->lists[i] = (value_array){};
    }
}

static void pop_filter(struct info_queue *queue, int stack)
{
    clear_filter(get_top_filter(queue, stack));
    queue->stacks[stack].count -= !!queue->stacks[stack].count;
}

static HRESULT add_entries(struct info_queue *queue, int stack, const void *entries, bool pushes)
{
    const struct filter_list *lists = entries;
    uint64_t value_count = 0;
    for (int i = 0; i < LIST_COUNT; i++) {
        if (!lists || (lists[i].count && !lists[i].values))
            return REJECT(E_INVALIDARG, "pFilter or its list %d is NULL", i);
        value_count += lists[i].count;
    }
    if (value_count > MIB || !memory_is_available(2 * sizeof(UINT) * value_count))
        return E_OUTOFMEMORY;
    if (pushes || !queue->stacks[stack].count)
        ARRAY_PUSH(queue->stacks[stack], (struct filter){});
    struct filter *filter = get_top_filter(queue, stack);
    for (int i = 0; i < LIST_COUNT; i++) {
        for (UINT index = 0; index < lists[i].count; index++)
            ARRAY_PUSH(filter->lists[i], lists[i].values[index]);
    }
    return S_OK;
}

static HRESULT push_copy(struct info_queue *queue, int stack)
{
    const struct filter *top = get_top_filter(queue, stack);
    struct filter_list lists[LIST_COUNT] = {};
    for (int i = 0; top && i < LIST_COUNT; i++)
        lists[i] = (struct filter_list){ top->lists[i].count, top->lists[i].items };
    return add_entries(queue, stack, lists, true);
}

/* Sets `*size` to `required_size`. Returns S_OK only if `output` is there and has that size. */
static HRESULT check_output_size(const void *output, SIZE_T *size, SIZE_T required_size)
{
    if (!size)
        return REJECT(E_INVALIDARG, "the pointer to the byte length is NULL");
    bool is_too_small = output && *size < required_size;
    *size = required_size;
    return is_too_small ? E_INVALIDARG : output ? S_OK : S_FALSE;
}

/* The values of the lists follow the struct. */
static HRESULT get_filter(struct info_queue *queue, int stack, D3D11_INFO_QUEUE_FILTER *output, SIZE_T *size)
{
    static const struct filter empty;
    const struct filter *filter = queue->stacks[stack].count ? get_top_filter(queue, stack) : &empty;
    SIZE_T required_size = sizeof(*output);
    for (int i = 0; i < LIST_COUNT; i++)
        required_size += filter->lists[i].count * sizeof(UINT);
    HRESULT result = check_output_size(output, size, required_size);
    if (result != S_OK)
        return result;
    UINT *values = (UINT *)(output + 1);
    for (int i = 0; i < LIST_COUNT; i++) {
        ((struct filter_list *)output)[i] = (struct filter_list){ filter->lists[i].count, values };
        FOR_EACH_ITEM (value, filter->lists[i])
            *values++ = *value;
    }
    return S_OK;
}

#define METHOD(type, name, ...) static type WINAPI queue_##name(ID3D11InfoQueue *iface __VA_OPT__(, ) __VA_ARGS__)

/* Defines a method that evaluates `expression` under the lock. */
#define LOCKED_METHOD(type, name, expression, ...) \
    METHOD(type, name, __VA_ARGS__)                \
    {                                              \
        LOCK_QUEUE(iface);                         \
        return expression;                         \
    }

/* clang-format off */
#define FILTER_METHODS(name, stack) \
    LOCKED_METHOD(HRESULT, Add##name##Entries, add_entries(queue, stack, filter, false), \
                  D3D11_INFO_QUEUE_FILTER *filter) \
    LOCKED_METHOD(HRESULT, Push##name, add_entries(queue, stack, filter, true), D3D11_INFO_QUEUE_FILTER *filter) \
    LOCKED_METHOD(HRESULT, PushEmpty##name, add_entries(queue, stack, &(D3D11_INFO_QUEUE_FILTER){}, true)) \
    LOCKED_METHOD(HRESULT, PushCopyOf##name, push_copy(queue, stack)) \
    LOCKED_METHOD(HRESULT, Get##name, get_filter(queue, stack, filter, size), D3D11_INFO_QUEUE_FILTER *filter, \
                  SIZE_T *size) \
    LOCKED_METHOD(void, Clear##name, clear_filter(get_top_filter(queue, stack))) \
    LOCKED_METHOD(void, Pop##name, pop_filter(queue, stack)) \
    LOCKED_METHOD(UINT, Get##name##StackSize, queue->stacks[stack].count)

FILTER_METHODS(StorageFilter, STORAGE)
FILTER_METHODS(RetrievalFilter, RETRIEVAL)
/* clang-format on */

/* Breakpoints. */

static HRESULT set_break(value_array *values, UINT value, BOOL is_enabled)
{
    UINT *found = find_value(values, value);
    if (found && !is_enabled)
        *found = values->items[--values->count];
    if (!found && is_enabled)
        ARRAY_PUSH(*values, value);
    return S_OK;
}

/* clang-format off */
#define BREAK_METHODS(name, property) \
    LOCKED_METHOD(HRESULT, SetBreakOn##name, set_break(&queue->breaks[property], value, is_enabled), \
                  D3D11_MESSAGE_##property value, BOOL is_enabled) \
    LOCKED_METHOD(BOOL, GetBreakOn##name, find_value(&queue->breaks[property], value) != nullptr, \
                  D3D11_MESSAGE_##property value)

BREAK_METHODS(Category, CATEGORY)
BREAK_METHODS(Severity, SEVERITY)
BREAK_METHODS(ID, ID)
/* clang-format on */

/* Messages. */

/* Removes the oldest messages until at most `limit` remain, and returns how many it removed. */
static size_t trim_messages(struct info_queue *queue, UINT64 limit)
{
    size_t count = queue->messages.count - MIN(queue->messages.count, limit);
    for (size_t i = 0; i < count; i++)
        free(queue->messages.items[i].description);
    queue->messages.count -= count;
    if (count)
        memmove(queue->messages.items, queue->messages.items + count, queue->messages.count * sizeof(struct message));
    return count;
}

METHOD(HRESULT, SetMessageCountLimit, UINT64 limit)
{
    LOCK_QUEUE(iface);
    queue->limit = limit;
    queue->discarded_count += trim_messages(queue, limit);
    return S_OK;
}

METHOD(HRESULT, AddMessage, D3D11_MESSAGE_CATEGORY category, D3D11_MESSAGE_SEVERITY severity, D3D11_MESSAGE_ID id,
       const char *description)
{
    LOCK_QUEUE(iface);
    if (!description)
        return REJECT(E_INVALIDARG, "pDescription is NULL");
    struct message message = { .properties = { category, severity, id } };
    if (!is_allowed(queue, STORAGE, &message)) {
        queue->denied_count++;
        return S_OK;
    }
    if (!memory_is_available(2 * sizeof(message) * queue->messages.count) ||
        !(message.description = duplicate(description, strlen(description) + 1)))
        return E_OUTOFMEMORY;
    ARRAY_PUSH(queue->messages, message);
    queue->allowed_count++;
    queue->discarded_count += trim_messages(queue, queue->limit);
    if (!queue->is_muted)
        OutputDebugStringA(description);
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        if (find_value(&queue->breaks[i], message.properties[i]) && IsDebuggerPresent())
            DebugBreak();
    }
    return S_OK;
}

METHOD(HRESULT, AddApplicationMessage, D3D11_MESSAGE_SEVERITY severity, const char *description)
{
    return queue_AddMessage(iface, D3D11_MESSAGE_CATEGORY_APPLICATION_DEFINED, severity,
                            D3D11_MESSAGE_ID_STRING_FROM_APPLICATION, description);
}

/* `index` counts the messages that the retrieval filter allows. The description follows the struct. */
METHOD(HRESULT, GetMessageAt, UINT64 index, D3D11_MESSAGE *output, SIZE_T *size)
{
    LOCK_QUEUE(iface);
    FOR_EACH_ITEM (message, queue->messages) {
        if (!is_allowed(queue, RETRIEVAL, message) || index--)
            continue;
        SIZE_T length = strlen(message->description) + 1;
        HRESULT result = check_output_size(output, size, sizeof(*output) + length);
        if (result == S_OK)
            *output =
                (D3D11_MESSAGE){ message->properties[CATEGORY], message->properties[SEVERITY], message->properties[ID],
                                 memcpy(output + 1, message->description, length), length };
        return result;
    }
    return E_INVALIDARG;
}

METHOD(UINT64, GetNumStoredMessagesAllowedByRetrievalFilter)
{
    LOCK_QUEUE(iface);
    UINT64 count = 0;
    FOR_EACH_ITEM (message, queue->messages)
        count += is_allowed(queue, RETRIEVAL, message);
    return count;
}

/* clang-format off */
LOCKED_METHOD(void, ClearStoredMessages, (void)trim_messages(queue, 0))
LOCKED_METHOD(UINT64, GetMessageCountLimit, queue->limit)
LOCKED_METHOD(UINT64, GetNumStoredMessages, queue->messages.count)
LOCKED_METHOD(UINT64, GetNumMessagesAllowedByStorageFilter, queue->allowed_count)
LOCKED_METHOD(UINT64, GetNumMessagesDeniedByStorageFilter, queue->denied_count)
LOCKED_METHOD(UINT64, GetNumMessagesDiscardedByMessageCountLimit, queue->discarded_count)
LOCKED_METHOD(void, SetMuteDebugOutput, (void)(queue->is_muted = is_muted), BOOL is_muted)
LOCKED_METHOD(BOOL, GetMuteDebugOutput, queue->is_muted)

#define SLOT(name) .name = queue_##name
#define FILTER_SLOTS(name) \
    SLOT(Add##name##Entries), SLOT(Push##name), SLOT(PushEmpty##name), SLOT(PushCopyOf##name), SLOT(Get##name), \
    SLOT(Clear##name), SLOT(Pop##name), SLOT(Get##name##StackSize)

static ID3D11InfoQueueVtbl queue_vtbl = {
    UNKNOWN_METHODS, FILTER_SLOTS(StorageFilter), FILTER_SLOTS(RetrievalFilter),
    SLOT(SetBreakOnCategory), SLOT(SetBreakOnSeverity), SLOT(SetBreakOnID),
    SLOT(GetBreakOnCategory), SLOT(GetBreakOnSeverity), SLOT(GetBreakOnID),
    SLOT(AddMessage), SLOT(AddApplicationMessage), .GetMessage = queue_GetMessageAt, SLOT(ClearStoredMessages),
    SLOT(SetMessageCountLimit), SLOT(GetMessageCountLimit), SLOT(SetMuteDebugOutput), SLOT(GetMuteDebugOutput),
    SLOT(GetNumStoredMessages), SLOT(GetNumStoredMessagesAllowedByRetrievalFilter),
    SLOT(GetNumMessagesAllowedByStorageFilter), SLOT(GetNumMessagesDeniedByStorageFilter),
    SLOT(GetNumMessagesDiscardedByMessageCountLimit),
};
COM_ENTRY_POINTS(queue_vtbl)
/* clang-format on */

void *info_queue_find_interface(struct device *device, REFIID iid)
{
    bool is_queue =
        IsEqualIID(iid, &IID_ID3D11InfoQueue) || (device->has_d3d10 && IsEqualIID(iid, &IID_ID3D10InfoQueue));
    if (!is_queue || !(device->flags & D3D11_CREATE_DEVICE_DEBUG))
        return nullptr;
    mutex_lock(&device->states_lock);
    if (!device->info_queue) {
        device->info_queue = allocate(sizeof(*device->info_queue));
        device->info_queue->limit = D3D11_INFO_QUEUE_DEFAULT_MESSAGE_COUNT_LIMIT;
        com_attach(&device->info_queue->iface, &queue_vtbl, device);
    }
    mutex_unlock(&device->states_lock);
    return device->info_queue;
}

void info_queue_destroy(struct info_queue *queue)
{
    if (!queue)
        return;
    trim_messages(queue, 0);
    free(queue->messages.items);
    for (int stack = 0; stack < STACK_COUNT; stack++) {
        while (queue->stacks[stack].count)
            pop_filter(queue, stack);
        free(queue->stacks[stack].items);
    }
    for (int i = 0; i < PROPERTY_COUNT; i++)
        free(queue->breaks[i].items);
    free(queue);
}
