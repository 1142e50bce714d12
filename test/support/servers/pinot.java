import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.pinot.broker.broker.helix.HelixBrokerStarter;
import org.apache.pinot.controller.ControllerStarter;
import org.apache.pinot.server.starter.helix.HelixServerStarter;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.services.ServiceStartable;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** ZooKeeper and Pinot's controller, broker and server. Arguments: ZooKeeper's port, then KEY=VALUE settings. */
class Pinot {
  public static void main(String[] args) {
    try {
      start(args);
      System.out.println("Pinot is ready");
    } catch (Throwable error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  static void start(String[] args) throws Exception {
    // Where this look-up fails, Pinot aims a socket at an outside address to learn its own.
    if (!InetAddress.getLocalHost().isLoopbackAddress()) throw new IllegalStateException("Not on loopback");
    Configurator.setRootLevel(Level.ERROR);

    File data = new File("zookeeper");
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0]));
    ServerCnxnFactory.createFactory(address, 0).startup(new ZooKeeperServer(data, data, 30_000));

    Map<String, Object> settings = new HashMap<>();
    for (int index = 1; index < args.length; index++) {
      String[] setting = args[index].split("=", 2);
      settings.put(setting[0], setting[1]);
    }
    ServiceStartable[] parts = {new ControllerStarter(), new HelixBrokerStarter(), new HelixServerStarter()};
    for (ServiceStartable part : parts) {
      part.init(new PinotConfiguration(settings));
      part.start();
    }
  }
}
