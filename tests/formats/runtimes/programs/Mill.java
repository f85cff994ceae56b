/* Computes through a lambda, allocates and parks, for the Flight Recorder. */
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

public class Mill {
  static volatile long sink;
  static volatile Object kept;

  static void grind(int[][] grain, Map.Entry<String, String> label) {
    for (long i = 0; i < 2_000_000; i++) sink += i;
  }

  static void bag() {
    for (int i = 0; i < 100; i++) kept = new byte[100_000];
  }

  static void rest() {
    LockSupport.parkNanos(50_000_000);
  }

  public static void main(String[] arguments) throws InterruptedException {
    Thread miller = new Thread(() -> {
      for (int round = 0; round < 40; round++) {
        grind(null, null);
        bag();
      }
      rest();
    }, "miller");
    miller.start();
    miller.join();
  }
}
