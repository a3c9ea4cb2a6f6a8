/* The message queue of a debug device. */
#include "tools.h"

static ID3D11InfoQueue *create_queue(void)
{
    ID3D11Device *device;
    REQUIRE_OK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, D3D11_CREATE_DEVICE_DEBUG, nullptr, 0,
                                 D3D11_SDK_VERSION, &device, nullptr, nullptr));
    return AS(ID3D11InfoQueue, KEEP(device));
}

TEST(a_debug_device_stores_the_newest_messages_that_its_filter_allows)
{
    void *absent;
    EXPECT_HR(ID3D11Device_QueryInterface(t->device, &IID_ID3D11InfoQueue, &absent), E_NOINTERFACE);
    ID3D11InfoQueue *queue = create_queue();
    D3D11_INFO_QUEUE_FILTER filter = {
        .DenyList = { .NumSeverities = 1, .pSeverityList = &(D3D11_MESSAGE_SEVERITY){ D3D11_MESSAGE_SEVERITY_INFO } }
    };
    REQUIRE_OK(ID3D11InfoQueue_SetMessageCountLimit(queue, 2));
    REQUIRE_OK(ID3D11InfoQueue_AddApplicationMessage(queue, D3D11_MESSAGE_SEVERITY_INFO, "discarded"));
    REQUIRE_OK(ID3D11InfoQueue_PushStorageFilter(queue, &filter));
    REQUIRE_OK(ID3D11InfoQueue_AddApplicationMessage(queue, D3D11_MESSAGE_SEVERITY_INFO, "denied"));
    ID3D11InfoQueue_PopStorageFilter(queue);
    REQUIRE_OK(ID3D11InfoQueue_AddApplicationMessage(queue, D3D11_MESSAGE_SEVERITY_INFO, "hidden"));
    REQUIRE_OK(ID3D11InfoQueue_AddApplicationMessage(queue, D3D11_MESSAGE_SEVERITY_ERROR, "retrieved"));
    REQUIRE_OK(ID3D11InfoQueue_AddRetrievalFilterEntries(queue, &filter));
    EXPECT_EQ(ID3D11InfoQueue_GetNumStoredMessages(queue), 2);
    EXPECT_EQ(ID3D11InfoQueue_GetNumMessagesDeniedByStorageFilter(queue), 1);
    EXPECT_EQ(ID3D11InfoQueue_GetNumMessagesDiscardedByMessageCountLimit(queue), 1);

    D3D11_MESSAGE messages[2];
    SIZE_T size = sizeof(messages);
    REQUIRE_OK(queue->lpVtbl->GetMessage(queue, 0, messages, &size));
    EXPECT(!strcmp(messages[0].pDescription, "retrieved"));
    D3D11_INFO_QUEUE_FILTER filters[2];
    size = sizeof(filters);
    REQUIRE_OK(ID3D11InfoQueue_PushCopyOfRetrievalFilter(queue));
    REQUIRE_OK(ID3D11InfoQueue_GetRetrievalFilter(queue, filters, &size));
    EXPECT(filters[0].DenyList.NumSeverities == 1 && *filters[0].DenyList.pSeverityList == D3D11_MESSAGE_SEVERITY_INFO);
}
