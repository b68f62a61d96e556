import { vendorContract } from './rig.ts';

vendorContract('codex');
