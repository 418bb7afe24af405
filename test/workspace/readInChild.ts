import { LogFollower } from '../../src/workspace/logFollower';

// Run as a process of its own, so that a test can set its limits.
const follower = new LogFollower({
  roots: [process.argv[2]],
  onSnapshot: ({ logs, problems }) => console.log(JSON.stringify({ runs: logs.length, problems })),
});
void follower.start().then(() => follower.dispose());
