import java.io.File;
import java.io.FileOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.ha.HATestUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Hadoop's mini cluster. Arguments: a folder, `yarn` or `hdfs`, and settings as key=value. */
class Hadoop {
  public static void main(String[] args) throws Exception {
    Configuration settings = new YarnConfiguration();
    for (int i = 2; i < args.length; i++) settings.set(args[i].split("=", 2)[0], args[i].split("=", 2)[1]);
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(settings, new File(args[0], "data"));
    String service = settings.get("dfs.nameservices");
    if (service != null) builder.nnTopology(MiniDFSNNTopology.simpleHATopology());
    MiniDFSCluster hdfs = builder.build();
    hdfs.waitActive();
    if (service != null) {
      hdfs.transitionToActive(0);
      HATestUtil.setFailoverConfigurations(hdfs, settings, service);
      for (int i = 0; i < 2; i++) {
        String key = "dfs.namenode.http-address." + service + ".nn" + (i + 1);
        settings.set(key, "127.0.0.1:" + hdfs.getNameNode(i).getHttpAddress().getPort());
      }
    }
    if (args[1].equals("yarn")) {
      MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
      yarn.init(settings);
      yarn.start();
      yarn.waitForNodeManagersToConnect(120_000);
      settings = yarn.getConfig();
    }
    // Only what differs from the defaults, as in a real site's file.
    Configuration defaults = new YarnConfiguration();
    Configuration site = new Configuration(false);
    for (var entry : settings) {
      if (!entry.getValue().equals(defaults.getRaw(entry.getKey()))) site.set(entry.getKey(), entry.getValue());
    }
    // A service's defaults override every site file but its own.
    for (String name : new String[] {"core", "hdfs", "yarn", "mapred"}) {
      site.writeXml(new FileOutputStream(new File(args[0], "etc/hadoop/" + name + "-site.xml")));
    }
    System.out.println("ready " + hdfs.getNameNodePort(0) + " " + hdfs.getNameNode(0).getHttpAddress().getPort());
  }
}
