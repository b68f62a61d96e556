import { matchPaths } from '../../common/globs.ts';

/** What tools leave behind when they run. It is nobody's work, even where no ignore rule says so. */
export const BYPRODUCTS = [
  '__pycache__',
  '.pytest_cache',
  '.ruff_cache',
  '.mypy_cache',
  '.nyc_output',
  '*.egg-info',
  '.DS_Store',
  '.coverage',
  '.eslintcache',
  '*.tsbuildinfo',
].map((name) => `**/${name}`);

export const isByproduct = matchPaths(BYPRODUCTS);
