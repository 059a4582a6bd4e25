import type { ResumableSession, Target } from '../../../api';
import type { ParkSelection, Resumption, Runaway } from '../../../api/presenting';
import type { Served, Serving } from './serving';

export interface ParkingCalls {
  chooseToPark(selection: ParkSelection): { targets: Target[]; passedOver: string[] };
  resumable(): ResumableSession[];
  findResumption(key: string): Resumption;
  dismiss(key: string): string;
  claimRunaway(runaway: Runaway): boolean;
}

export const serveParking = ({ reaper: { tools }, changing }: Serving): Served<ParkingCalls> => ({
  chooseToPark: tools.chooseToPark,
  resumable: tools.listResumable,
  findResumption: tools.findResumption,
  dismiss: (key) => changing(tools.dismiss(key)),
  claimRunaway: (runaway) => tools.claimRunaway('editor', runaway),
});
