#pragma once

// Imports, exports, reports and indexing share their cores with redirects. A low priority is not
// enough for that, as the kernel may leave a request waiting until its next tick.
namespace tinyhop::system {

// Marks this thread for good as one of bulk work.
void give_way_to_servers();

// For such a thread to call often, and nothing on any other. While other threads want its core, it
// rests between short runs. It keeps a fifth of the time, as it may hold a lock that they wait for.
void offer_core();

// Whether this thread rests. If so, a lock is held up to five times as long.
bool is_giving_way();

}  // namespace tinyhop::system
