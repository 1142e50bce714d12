import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Serves Iceberg's REST servlet at one address; its own launcher listens on all. Arguments: HOST PORT FOLDER. */
public class IcebergRest {
  public static void main(String[] args) throws Exception {
    var catalog = new JdbcCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize(
        "test",
        Map.of(
            "uri", "jdbc:sqlite:" + args[2] + "/catalog.db",
            "warehouse", "file://" + args[2] + "/warehouse",
            "clients", "1",
            "jdbc.strict-mode", "true",
            "jdbc.schema-version", "V1"));
    var context = new ServletContextHandler();
    context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
    var server = new Server(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
    server.setHandler(context);
    server.start();
    System.out.println("The catalog listens");
    server.join();
  }
}
