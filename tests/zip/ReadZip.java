import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Reads an archive from front to back, which checks it, and lists CRC, size and name. */
public class ReadZip {
    public static void main(String[] arguments) throws IOException {
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        StringBuilder listing = new StringBuilder();
        byte[] buffer = new byte[1 << 16];
        try (ZipInputStream in = new ZipInputStream(
                     new BufferedInputStream(new FileInputStream(arguments[0]), 1 << 16))) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null;) {
                long size = 0;
                for (int got; (got = in.read(buffer)) >= 0;)
                    size += got;
                listing.append(entry.getCrc() + " " + size + " " + entry.getName() + "\n");
            }
        }
        out.print(listing);
        out.flush();
    }
}
