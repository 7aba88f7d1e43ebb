package dev.gannet.index.vector;

/** What one thread needs to search any segment's vectors. */
final class Scratch {
  private static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(Scratch::new);

  final Estimator estimator = new Estimator();
  final CodeWalk codeWalk = new CodeWalk();
  final EdgeWalk edgeWalk = new EdgeWalk();
  final SignSieve sieve = new SignSieve();
  final CodeScan scan = new CodeScan();

  static Scratch ofThisThread() {
    return OF_THREAD.get();
  }
}
