import { vendorContract } from './rig.ts';

vendorContract('gemini');
