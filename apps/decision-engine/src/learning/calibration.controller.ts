import { engineMessages } from '@countersign/contracts';
import type { Asked, CalibrationQuery, CalibrationResource } from '@countersign/contracts';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Models } from './models.js';

@Controller()
export class CalibrationController {
  constructor(private readonly models: Models) {}

  @Answers(engineMessages.calibration)
  async calibration({ projectId, input }: Asked<CalibrationQuery>): Promise<CalibrationResource> {
    const bins = (await this.models.current(projectId)).calibrationBins(input.competency);
    return {
      object: 'calibration',
      competency: input.competency ?? null,
      outcomes: bins.reduce((total, { outcomes }) => total + outcomes, 0),
      bins: bins.map(({ meanConfidence, ...bin }) => ({ ...bin, mean_confidence: meanConfidence })),
    };
  }
}
