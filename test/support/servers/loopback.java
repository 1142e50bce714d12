import javassist.ClassPool;
import javassist.CtClass;

/** Writes a copy of the JDK's class for binding sockets, in which "every address" means loopback. */
class Loopback {
  public static void main(String[] args) throws Exception {
    CtClass net = ClassPool.getDefault().get("sun.nio.ch.Net");
    net.getMethod("bind", "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V")
        .insertBefore("if ($3.isAnyLocalAddress()) $3 = java.net.InetAddress.getLoopbackAddress();");
    net.writeFile(args[0]);
  }
}
