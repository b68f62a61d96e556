// For scripts that run the shop's code with no package installed.
import { register } from 'node:module';

const url = (code) => `data:text/javascript,${encodeURIComponent(code)}`;

/** Puts an object in place of each named package, for all that is imported afterwards. */
export function fake(packages) {
  globalThis.fakes = packages;
  const urls = {};
  for (const [name, exports] of Object.entries(packages)) {
    const names = Object.keys(exports).join(', ');
    urls[name] = url(`export default fakes['${name}']; export const { ${names} } = fakes['${name}'];`);
  }
  const hook = `const urls = ${JSON.stringify(urls)};
    export const resolve = (name, context, next) => (urls[name] ? { url: urls[name], shortCircuit: true } : next(name, context));`;
  register(url(hook));
}

export class Mutex {
  #last = Promise.resolve();
  #held = false;
  isLocked = () => this.#held;

  runExclusive(work) {
    const turn = this.#last.then(() => {
      this.#held = true;
      return work();
    });
    this.#last = turn.catch(() => {}).then(() => (this.#held = false));
    return turn;
  }
}

export function report(expected, actual) {
  console.log(`PROOF ${JSON.stringify({ expected, actual })}`);
  process.exit(expected === actual ? 0 : 1);
}
