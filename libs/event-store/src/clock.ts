/** The time that deadlines and schedules follow. Leases use the database's clock instead. */
export class Clock {
  now(): number {
    return Date.now();
  }
}
