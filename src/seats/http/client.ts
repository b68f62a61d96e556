// A module of its own, to be loaded lazily: `import()` of the CommonJS package itself has no named exports once bundled.
export { Agent, EnvHttpProxyAgent, request } from 'undici';
