import { type Outcome, type RunSettings, type Task, TaskRunner } from './task.js';

let runner: TaskRunner | undefined;

export default async function runAll({
  tasks,
  settings,
}: {
  tasks: Task[];
  settings: RunSettings;
}): Promise<Outcome[]> {
  runner ??= new TaskRunner(settings);
  const outcomes: Outcome[] = [];
  for (const task of tasks) outcomes.push(await runner.run(task));
  return outcomes;
}
