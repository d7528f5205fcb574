package io.lakeferry.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.net.URLEncoder;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A container, seen through the SAS of one statement. Azurite judges the SAS. */
record Container(String url, CopyStatement.Source source, String sas) {
    record Blob(long size, long modifiedMillis) {}

    /** Everything under the source's path, by full name. */
    SortedMap<String, Blob> list() throws IOException {
        SortedMap<String, Blob> blobs = new TreeMap<>();
        String marker = "";
        do {
            String query = "?restype=container&comp=list&prefix=" + encode(source.path()) + "&marker=" + encode(marker);
            Element page;
            try (InputStream in = get(query + "&", 0)) {
                page = xml(in);
            } catch (FileNotFoundException noContainer) {
                throw pathNotFound(source.path());
            }
            NodeList entries = page.getElementsByTagName("Blob");
            for (int index = 0; index < entries.getLength(); index++) {
                Element entry = (Element) entries.item(index);
                ZonedDateTime modified =
                        ZonedDateTime.parse(text(entry, "Last-Modified"), DateTimeFormatter.RFC_1123_DATE_TIME);
                long size = Long.parseLong(text(entry, "Content-Length"));
                blobs.put(text(entry, "Name"), new Blob(size, modified.toEpochSecond() * 1000));
            }
            marker = text(page, "NextMarker");
        } while (!marker.isEmpty());
        return blobs;
    }

    InputStream read(String blob, long offset) throws IOException {
        return get("/" + encode(blob).replace("%2F", "/") + "?", offset);
    }

    SqlError pathNotFound(String blob) {
        return new SqlError("PATH_NOT_FOUND", "42K03", "Path does not exist: " + source.uri(blob) + ".");
    }

    private InputStream get(String request, long offset) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) new URL(url + request + sas).openConnection(Proxy.NO_PROXY);
        if (offset > 0) {
            connection.setRequestProperty("Range", "bytes=" + offset + "-");
        }
        int status = connection.getResponseCode();
        if (status < 400) {
            return connection.getInputStream();
        }
        String shown = "https://" + source.host() + "/" + source.container() + request;
        if (status == 404) {
            throw new FileNotFoundException(shown);
        }
        throw new SqlError(
                SqlError.UNCLASSIFIED,
                "Operation failed: \"%s\", %d, GET, %ssig=XXXXX, %s"
                        .formatted(
                                connection.getResponseMessage(),
                                status,
                                shown,
                                connection.getHeaderField("x-ms-error-code")));
    }

    private static Element xml(InputStream in) throws IOException {
        try {
            return DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(in)
                    .getDocumentElement();
        } catch (ParserConfigurationException | SAXException unreadable) {
            throw new IOException(unreadable);
        }
    }

    private static String text(Element parent, String tag) {
        return parent.getElementsByTagName(tag).item(0).getTextContent();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
