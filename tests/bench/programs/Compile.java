// SPDX-License-Identifier: GPL-3.0-or-later

import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Keeps Java's compiler busy for half a minute, which gives many deep stacks. */
public class Compile {
  public static void main(String[] arguments) throws Exception {
    var text = new StringBuilder("import java.util.*; import java.util.stream.*; class Work {\n");

    for (int i = 0; i < 200; i++)
      text.append("Map<Integer, List<String>> group" + i + "(List<String> words) {"
          + " return words.stream().filter(word -> word.length() > " + i + ")"
          + ".map(word -> word + " + i + ").collect(Collectors.groupingBy(String::length)); }\n");
    Files.writeString(Path.of("Work.java"), text + "}\n");
    for (long end = System.nanoTime() + 30_000_000_000L; System.nanoTime() < end;)
      ToolProvider.getSystemJavaCompiler().run(null, null, null, "Work.java");
  }
}
