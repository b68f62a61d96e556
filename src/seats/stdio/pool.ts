export interface Pooled {
  ready: Promise<unknown>;
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

export interface Pool<Key, Server> {
  get(key: Key): Server;
  close(): Promise<void>;
}

/** One warm process for each key. One that has died or could not get ready is replaced when it is next needed. */
export function createPool<Key, Server extends Pooled>(start: (key: Key) => Server): Pool<Key, Server> {
  const usable = new Map<Key, Server>();
  const started = new Set<Server>();

  return {
    get(key) {
      const server = usable.get(key) ?? start(key);
      if (started.has(server)) return server;
      usable.set(key, server);
      started.add(server);
      const retire = async (): Promise<void> => {
        if (usable.get(key) === server) usable.delete(key);
        await server.stop();
        started.delete(server);
      };
      // The pause lets the turns that wait on it learn the real cause before they learn that it was stopped.
      server.ready.catch(() => setImmediate(() => void retire()));
      void server.ended.then(retire);
      return server;
    },
    async close() {
      usable.clear();
      await Promise.all([...started].map((server) => server.stop()));
    },
  };
}
