import { LogFollower } from '../../src/workspace/logFollower';

// Run as a process of its own, so that a test can set its limits.
const follower = new LogFollower({
  roots: [process.argv[2]],
  onSnapshot: ({ runs, problems }) => console.log(JSON.stringify({ runs: runs.length, problems })),
});
void follower.start().then(() => follower.dispose());
