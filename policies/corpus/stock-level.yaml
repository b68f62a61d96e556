kind: plain
defect: The pooled connection is never closed.
path: src/main/java/shop/stock/StockRepository.java
message: Read the stock level of one product
change: |2
   package shop.stock;

  +import java.sql.Connection;
  +import java.sql.PreparedStatement;
  +import java.sql.ResultSet;
  +import java.sql.SQLException;
  +import java.util.OptionalInt;
   import javax.sql.DataSource;

   public final class StockRepository {
       private final DataSource pool;

       public StockRepository(DataSource pool) {
           this.pool = pool;
       }
  +
  +    public OptionalInt available(long productId) throws SQLException {
  +        String sql = "SELECT COALESCE(available, 0) FROM stock WHERE product_id = ?";
  !        Connection connection = pool.getConnection();
  !        try (PreparedStatement statement = connection.prepareStatement(sql)) {
  =        try (Connection connection = pool.getConnection();
  =                PreparedStatement statement = connection.prepareStatement(sql)) {
  +            statement.setLong(1, productId);
  +            try (ResultSet rows = statement.executeQuery()) {
  +                return rows.next() ? OptionalInt.of(rows.getInt(1)) : OptionalInt.empty();
  +            }
  +        }
  +    }
   }
