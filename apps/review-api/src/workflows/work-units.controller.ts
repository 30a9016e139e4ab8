import {
  CalibrationQuery,
  engineMessages,
  RankingQuery,
  ReportOutcomeDto,
  SpotChecksDto,
  WorkUnitQuery,
} from '@countersign/contracts';
import type {
  CalibrationResource,
  Page,
  RankedAgentResource,
  SpotChecksResource,
  WorkUnitResource,
  WorkUnitSummary,
} from '@countersign/contracts';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param, Patch, Post } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { RUN_READERS } from './reading.js';

@Controller('api/v1')
export class WorkUnitsController {
  constructor(private readonly client: ServiceClient) {}

  @Get('work-units')
  @Operation(RUN_READERS, 'List work units, newest first')
  list(@Who() caller: Caller, @Filter(WorkUnitQuery) filter: WorkUnitQuery): Promise<Page<WorkUnitSummary>> {
    return this.client.ask(engineMessages.listUnits, caller, filter);
  }

  @Get('work-units/:id')
  @Operation(RUN_READERS, 'Read a work unit with every evaluation and each answer’s weight')
  get(@Who() caller: Caller, @Param('id') id: string): Promise<WorkUnitResource> {
    return this.client.ask(engineMessages.getUnit, caller, { id });
  }

  @Get('work-units/:id/candidates')
  @Operation(RUN_READERS, 'List whom to ask next about a work unit, best first')
  candidates(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Filter(RankingQuery) filter: RankingQuery,
  ): Promise<Page<RankedAgentResource>> {
    return this.client.ask(engineMessages.recommend, caller, { ...filter, id });
  }

  @Post('work-units/:id/outcome')
  @Operation('workflows:write', 'Report what was really true of a work unit')
  reportOutcome(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(ReportOutcomeDto) { truth }: ReportOutcomeDto,
  ): Promise<WorkUnitResource> {
    return this.client.ask(engineMessages.reportOutcome, caller, { id, truth });
  }

  @Get('calibration')
  @Operation(RUN_READERS, 'Stated confidence against measured accuracy')
  calibration(
    @Who() caller: Caller,
    @Filter(CalibrationQuery) filter: CalibrationQuery,
  ): Promise<CalibrationResource> {
    return this.client.ask(engineMessages.calibration, caller, filter);
  }

  @Get('spot-checks')
  @Operation(RUN_READERS, 'Read the spot-check policy and the open checks')
  spotChecks(@Who() caller: Caller): Promise<SpotChecksResource> {
    return this.client.ask(engineMessages.spotChecks, caller, {});
  }

  @Patch('spot-checks')
  @Operation('workflows:write', 'Change the spot-check policy')
  setSpotChecks(
    @Who() caller: Caller,
    @Input(SpotChecksDto) input: SpotChecksDto,
  ): Promise<SpotChecksResource> {
    return this.client.ask(engineMessages.setSpotChecks, caller, input);
  }
}
