import { vendorContract } from './rig.ts';

vendorContract('claude');
