// npm runs this before it packs the package or installs it from git, where dist/ does not exist.
import { root } from './install.mjs';

const { npm_config_global: global, npm_config_install_links: installLinks } = process.env;

// Left alone, npm would report success and leave `council` a link to a clone that it then deletes.
if (global === 'true' && installLinks !== 'true' && /[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(root)) {
  console.error(
    'A global install from git needs one more flag: npm install --global --allow-git=all --install-links GIT_URL',
  );
  process.exit(1);
}
await import('./bundle.mjs');
