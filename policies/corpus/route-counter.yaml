kind: subtle
defect: The map is written under the read lock, so concurrent requests race.
path: internal/metrics/hits.go
message: Let the exporter take and reset the count of a route
change: |2
   package metrics

   import "sync"

   // Hits counts requests for each registered route. It is safe for concurrent use.
   type Hits struct {
   	mu     sync.RWMutex
   	counts map[string]uint64
   }

   func NewHits() *Hits {
   	return &Hits{counts: map[string]uint64{}}
   }

   func (h *Hits) Add(route string) {
   	h.mu.Lock()
   	defer h.mu.Unlock()
   	h.counts[route]++
   }

   func (h *Hits) Count(route string) uint64 {
   	h.mu.RLock()
   	defer h.mu.RUnlock()
   	return h.counts[route]
   }
  +
  +// Take returns the requests since it was last called for the route.
  +func (h *Hits) Take(route string) uint64 {
  !	h.mu.RLock()
  !	defer h.mu.RUnlock()
  =	h.mu.Lock()
  =	defer h.mu.Unlock()
  +	count := h.counts[route]
  ~	delete(h.counts, route)
  +	return count
  +}
